"""What the mouse and the keys do in a plot."""
