"""Least squares without a window: read a table, fit a model, read the results."""

from linexplorer.choosing.subsets import Subsets, best_subsets
from linexplorer.data.reading import read_table
from linexplorer.data.table import Table
from linexplorer.errors import InputError
from linexplorer.regression import Regression, fit, least_squares

__all__ = ["InputError", "Regression", "Subsets", "Table", "best_subsets", "fit", "least_squares", "read_table"]
