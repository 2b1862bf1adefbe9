"""What each guest is shown and offered. It only reads the rest of the core."""
