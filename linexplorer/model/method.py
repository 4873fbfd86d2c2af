"""What the coefficients are chosen to minimise."""

import math
from dataclasses import dataclass

from linexplorer.errors import InputError
from linexplorer.wording import number

METHODS = {
    "ols": "Least squares",
    "ridge": "Ridge",
    "lasso": "Lasso",
    "huber": "Huber",
    "quantile": "Quantile",
}


@dataclass(frozen=True)
class Method:
    name: str = "ols"
    penalty: float | None = None
    """λ of ridge and lasso; None leaves it to cross-validation."""
    quantile: float = 0.5

    def __post_init__(self) -> None:
        if self.name not in METHODS:
            raise InputError(f"The method is one of {', '.join(METHODS)}; not “{self.name}”.")
        if self.penalty is not None and not 0 <= self.penalty < math.inf:
            raise InputError(f"The penalty must be zero or more; not {self.penalty}.")
        if not 0 < self.quantile < 1:
            raise InputError(f"The quantile must lie between 0 and 1; not {self.quantile}.")

    @property
    def is_least_squares(self) -> bool:
        return self.name == "ols"

    @property
    def is_penalised(self) -> bool:
        return self.name in ("ridge", "lasso")

    @property
    def is_robust(self) -> bool:
        return self.name in ("huber", "quantile")

    @property
    def label(self) -> str:
        """
        >>> Method("lasso", 0.1).label, Method("quantile", quantile=0.9).label
        ('Lasso, λ = 0.100', 'Quantile 0.9')
        """
        if self.name == "quantile":
            return "Median" if self.quantile == 0.5 else f"Quantile {self.quantile:g}"
        if self.is_penalised and self.penalty is not None:
            return f"{METHODS[self.name]}, λ = {number(self.penalty, 3)}"
        return METHODS[self.name]
