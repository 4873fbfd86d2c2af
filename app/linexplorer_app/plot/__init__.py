"""Drawing and handling, for any view: it knows none of them."""
