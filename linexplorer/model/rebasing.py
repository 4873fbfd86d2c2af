"""The change from the columns that are computed with to the columns that are reported.

Fitting x² directly loses half the digits when x is far from zero. So the fit uses (x − c)² where
the model also holds the lower terms that this expands to, and converts its coefficients back.
"""

import itertools
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from linexplorer.arrays import Matrix, Vector
from linexplorer.doubled import Doubled, doubled, power_of_two
from linexplorer.model.bases import Basis, Levels, Powers, Product

Expansions = Mapping[Basis, Sequence[Sequence[Doubled | float]]]
"""For a family, [k][i] is how much of reported member i its working member k holds; 0 is 1."""


class Conversion(NamedTuple):
    """All that solving needs to know of a design. Entries are for its columns and then y."""

    matrix: Matrix
    """T of `Rebasing`."""
    rounding: Matrix
    """Column lengths times this give the size that rounding in the data is relative to."""
    units: Vector
    """What each column was divided by, to keep it within range."""
    intercept: bool


class Span:
    """Finds products among the columns of a model."""

    def __init__(self, products: Sequence[Product]) -> None:
        self.products = products
        self._index = {product: j for j, product in reversed(list(enumerate(products)))}
        self._categories = list(
            dict.fromkeys(b for product in products for b, _ in product if isinstance(b, Levels))
        )

    def express(self, product: Product) -> dict[int, int] | None:
        """`product` as a sum of columns, {column: sign}, or None where there is no plain one."""
        if product in self._index:
            return {self._index[product]: 1}
        for category in self._categories:
            # The indicators of a category add up to 1, so any one of these follows from the rest.
            rest = replaced(product, category, 0)
            signs = {rest | {(category, k + 1)}: 1 for k in range(len(category.codes))} | {rest: -1}
            own = signs.pop(product)
            if all(other in self._index for other in signs):
                return {self._index[other]: -sign * own for other, sign in signs.items()}
        return None

    def closed(self, families: Sequence[Basis]) -> set[Basis]:
        """Those of `families` whose members can be shifted together without changing the span."""
        shifted = set(families)
        for product in self.products:
            for family, k in product:
                if family in shifted and self.express(replaced(product, family, k - 1)) is None:
                    shifted.remove(family)
        for product in self.products:
            if any(self.express(lower) is None for lower in lower_products(product, shifted)):
                shifted -= {family for family, _ in product}
        return shifted


def replaced(product: Product, family: Basis, member: int) -> Product:
    """`product` with another member of `family`; 0 leaves the family out."""
    rest = frozenset(part for part in product if part[0] is not family)
    return rest | {(family, member)} if member else rest


def lower_products(product: Product, families: set[Basis]) -> list[Product]:
    """All products got by lowering members of `families`, `product` itself included."""
    choices = [[(b, i) for i in range(k + 1)] if b in families else [(b, k)] for b, k in product]
    return [frozenset(p for p in parts if p[1]) for parts in itertools.product(*choices)]


def binomials(family: Powers) -> list[list[Doubled | float]]:
    """The expansions of (x − c)ᵏ."""
    rows: list[list[Doubled | float]] = [[1.0], [-family.centre, 1.0]]
    for _ in range(1, family.degree):
        shifted = [Doubled(-family.centre) * share for share in rows[-1]]
        rows.append(
            [a + b for a, b in zip([*shifted, Doubled(0.0)], [0.0, *rows[-1]], strict=True)]
        )
    return rows


@dataclass(frozen=True, eq=False)
class Rebasing:
    """A square matrix T over the model's columns and the response: working = reported · T."""

    precise: Doubled

    @staticmethod
    def of(span: Span, expansions: Expansions, response_centre: float) -> "Rebasing":
        last = len(span.products)
        entries = [(last, last, Doubled(1.0))]
        if response_centre:
            constant = span.express(frozenset()) or {}
            entries += [(i, last, Doubled(-response_centre * s)) for i, s in constant.items()]
        for j, product in enumerate(span.products):
            moved = [(family, k) for family, k in product if family in expansions]
            for lower in lower_products(product, {family for family, _ in moved}):
                members = dict(lower)
                shares = [doubled(expansions[b][k][members.get(b, 0)]) for b, k in moved]
                share = reduce(operator.mul, shares) if shares else Doubled(1.0)
                columns = {j: 1} if lower == product else span.express(lower) or {}
                entries += [(i, j, share if s == 1 else share * s) for i, s in columns.items()]
        matrix = Doubled.exactly(np.zeros((last + 1, last + 1)))
        for i, j, share in entries:
            matrix[i, j] = matrix[i, j] + share if matrix.high[i, j] else share
        return Rebasing(matrix)

    @property
    def matrix(self) -> Matrix:
        matrix: Matrix = self.precise.high
        return matrix

    @cached_property
    def inverse(self) -> Matrix:
        return np.linalg.inv(self.matrix)

    @property
    def is_triangular(self) -> bool:
        return not np.tril(self.matrix, -1).any()

    def times(self, vectors: Doubled) -> Matrix:
        """T · vectors, rounded only at the end: the sums can cancel many digits."""
        sizes = np.abs(vectors.high).max(axis=1, initial=0.0)
        scale = power_of_two(sizes)  # so that the largest entries are those of the largest terms
        left = self.precise.scaled(scale * (sizes > 0))
        rounded: Matrix = (left @ vectors.scaled(1 / scale[:, None])).high
        return rounded
