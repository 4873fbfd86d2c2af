"""Formulas with live numbers, set on a page."""
