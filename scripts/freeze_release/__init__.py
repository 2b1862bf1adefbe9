"""Writes the folder of frozen data by which tests/releases/ holds a release's promises."""
