"""Reading a scene: what it says, what may be typed at it, and its picture in lines of text."""
