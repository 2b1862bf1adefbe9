"""What the club remembers: points, evenings, seasons, ratings and each member's results."""
