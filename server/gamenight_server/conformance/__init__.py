"""The promises that every game must keep, checked by playing it at random."""
