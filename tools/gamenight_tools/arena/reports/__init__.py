"""A ranking, told in the terminal, as JSON or CSV, and as a page."""
