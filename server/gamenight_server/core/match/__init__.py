"""One match, which knows nothing of rooms or connections."""
