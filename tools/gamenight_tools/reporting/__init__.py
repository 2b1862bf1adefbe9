"""What the reports of `arena`, `history` and `load` have in common."""
