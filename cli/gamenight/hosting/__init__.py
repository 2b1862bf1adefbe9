"""What `gamenight host` and `gamenight admin` put around a server."""
