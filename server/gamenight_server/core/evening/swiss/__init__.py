"""Pairing a Swiss by FIDE's Dutch system. It is all pure."""
