"""Lessons: runs of scenes, the numbers that their text and tasks refer to, and their files."""
