"""Starting a client: for `play`, `join` and `watch`."""
