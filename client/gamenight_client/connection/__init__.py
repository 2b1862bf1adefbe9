"""The connection to a server: the public `Client`, and all beneath it."""
