"""The textbook's sums of products, from the factor. The fit itself never uses them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linexplorer.analysis.inference import Inference
from linexplorer.arrays import Matrix, Vector, lengths
from linexplorer.fitting.fit import Fit

ROUNDING = 1e-13


@dataclass(frozen=True, eq=False)
class NormalEquations:
    """Over the columns that have an estimate. With weights, every product and mean is weighted."""

    fit: Fit

    @property
    def xtx(self) -> Matrix:
        return self._products[:-1, :-1]

    @property
    def xty(self) -> Vector:
        return self._products[:-1, -1]

    @cached_property
    def inverse(self) -> Matrix:
        """(XᵀX)⁻¹."""
        return inner_products(self._root.T)

    @cached_property
    def xte(self) -> Vector:
        """Xᵀy − XᵀXβ̂, and exactly 0 where that is only rounding."""
        solution = self.fit.solution
        shortfall = solution.factor[: solution.rank + 1] @ np.append(-solution.gamma, 1.0)
        x = self.fit.all_coordinates[:, solution.kept] * self._units[:-1]
        with np.errstate(all="ignore"):
            products = x.T @ shortfall * self.fit.unit
            noise = ROUNDING * solution.condition * lengths(x) * lengths(self._vectors)[-1]
        return np.where(np.abs(products) <= noise, 0.0, products)

    @cached_property
    def means(self) -> Vector:
        """Of the columns after the intercept, and of y. This and what follows need an intercept."""
        level = self._vectors[0, 1:]
        is_zero = np.abs(level) < 1e-15 * lengths(self._vectors[:, 1:])
        return np.where(is_zero, 0.0, level / self._vectors[0, 0])

    @cached_property
    def centred(self) -> Matrix:
        """The sums of products about the means, y last."""
        return inner_products(self._vectors[1:, 1:])

    @property
    def divisor(self) -> float:
        """Turns those into covariances: n − 1, times the mean weight."""
        return float(self.xtx[0, 0]) * (self.fit.n - 1) / self.fit.n

    def variance(self, inference: Inference) -> Matrix:
        """Var(β̂)."""
        return inner_products((self._root @ inference.root).T * self.fit.unit)

    @cached_property
    def _units(self) -> Vector:
        return self.fit.design.units[[*self.fit.solution.kept, -1]]

    @cached_property
    def _vectors(self) -> Matrix:
        return self.fit.coordinates * self._units

    @cached_property
    def _products(self) -> Matrix:
        return inner_products(self._vectors)

    @cached_property
    def _root(self) -> Matrix:
        solution = self.fit.solution
        return solution.reported[solution.kept, :-1] / self._units[:-1, None]


def inner_products(vectors: Matrix) -> Matrix:
    """Of the columns: 0 where they are only rounding, and NaN where a float cannot hold them."""
    sizes = lengths(vectors)
    with np.errstate(all="ignore"):
        products: Matrix = vectors.T @ vectors
        scale = np.outer(sizes, sizes)
        products[np.abs(products) < ROUNDING * scale] = 0.0
    products[np.outer(sizes > 0, sizes > 0) & ((scale < 1e-290) | (scale > 1e300))] = np.nan
    return products
