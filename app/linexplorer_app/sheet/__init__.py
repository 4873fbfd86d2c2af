"""The data sheet: its cells, its header and what can be done to them."""
