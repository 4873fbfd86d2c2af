"""What the user is working on, its history, and what follows from it."""
