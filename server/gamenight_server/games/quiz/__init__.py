"""Quiz: its rules, its scene and its standard pack."""

from gamenight_server.games.quiz.rules import Quiz

__all__ = ["Quiz"]
