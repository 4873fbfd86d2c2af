"""Results in the forms that leave the program: text and JSON."""
