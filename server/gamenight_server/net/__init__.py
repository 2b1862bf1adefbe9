"""WebSockets, HTTP and the LAN: all that touches a socket or a real clock."""
