"""What the reports of `arena` and `load` have in common."""
