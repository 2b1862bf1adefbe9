"""One room: its people, and its matches one after another."""
