"""The residual sum of squares as a function of the coefficients, and the way down to its bottom."""

from linexplorer.theory.loss.descent import Descent
from linexplorer.theory.loss.ellipses import Ellipses
from linexplorer.theory.loss.penalty import Ball
from linexplorer.theory.loss.section import Section
from linexplorer.theory.loss.surface import Loss, Recoding

__all__ = ["Ball", "Descent", "Ellipses", "Loss", "Recoding", "Section"]
