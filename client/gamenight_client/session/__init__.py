"""What both terminal front ends share: the model that they read, and the actions."""
