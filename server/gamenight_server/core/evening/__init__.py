"""What lies above single matches: tonight's scoreboard, and tournaments."""
