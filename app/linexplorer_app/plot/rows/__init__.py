"""The rows of a table as points, from a few dots to a cloud of millions."""
