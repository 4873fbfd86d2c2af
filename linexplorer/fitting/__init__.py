"""Least squares itself. All that is not per row follows from one small triangular factor."""
