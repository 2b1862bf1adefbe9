"""Reading and writing files, in the one package that server, client and command all import."""
