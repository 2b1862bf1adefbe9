"""The load tester: bot clients that play real matches, time them and check them."""
