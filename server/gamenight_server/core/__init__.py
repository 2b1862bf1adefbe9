"""Players, rooms and matches: no sockets, no files and no real clock."""
