"""A fit, and the user's guess at it, as several views show them."""
