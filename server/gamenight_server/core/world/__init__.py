"""What the rest of the core stands on: time, connections, limits and the journal."""
