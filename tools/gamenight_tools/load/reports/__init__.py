"""A load test, told in the terminal or as a page, and compared with another."""
