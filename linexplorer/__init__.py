"""Least squares without a window: read a table, fit a model, read the results."""

from linexplorer.choosing.comparison import compare
from linexplorer.choosing.comparison.results import Comparison
from linexplorer.choosing.path import PenaltyPath, penalty_path
from linexplorer.choosing.subsets import Subsets, best_subsets
from linexplorer.data.reading import read_table
from linexplorer.data.table import Table
from linexplorer.errors import InputError
from linexplorer.regression import Regression, fit, least_squares

__all__ = [
    "Comparison",
    "InputError",
    "PenaltyPath",
    "Regression",
    "Subsets",
    "Table",
    "best_subsets",
    "compare",
    "fit",
    "least_squares",
    "penalty_path",
    "read_table",
]
