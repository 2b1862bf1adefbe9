"""The tools that need both the server and the client: the arena, the load tester and replays."""
