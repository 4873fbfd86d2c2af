"""The current state, its only writer, and the work that runs in the background."""
