"""From the folders and archives that a class hands in, to one program for each student."""
