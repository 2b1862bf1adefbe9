"""Has a release write every kind of file that it stores, as fixtures for tests/releases/."""
