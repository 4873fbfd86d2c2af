"""What the coefficients are chosen to minimise."""

import math
from dataclasses import dataclass

from linexplorer.errors import InputError

METHODS = ("ols", "ridge", "lasso", "huber", "quantile")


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
