"""Files that ship with the program: samples and fonts."""
