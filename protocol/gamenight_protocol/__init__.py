"""What crosses the wire between a gamenight server and its clients."""
