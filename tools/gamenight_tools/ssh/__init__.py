"""Joining by SSH. The server's process imports `gateway` alone, and a helper process the rest."""
