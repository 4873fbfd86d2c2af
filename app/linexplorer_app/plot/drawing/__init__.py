"""Paints in pixels, and knows nothing of data."""
