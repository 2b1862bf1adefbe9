"""Each game as lines of styled text. Nothing here keeps state or talks to a server."""
