"""From coordinates to the screen and back: flat axes, a camera, and places to take hold of."""
