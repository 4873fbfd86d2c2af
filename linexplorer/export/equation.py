"""The fitted equation, as a reader would write it."""

import math
from itertools import islice

import numpy as np

from linexplorer.arrays import Vector, lengths
from linexplorer.fitting.fit import Fit
from linexplorer.model.expression import Name
from linexplorer.model.symbols import symbol
from linexplorer.wording import number

MOST_TERMS = 8


def equation(fit: Fit, like: Fit, coef: Vector | None = None) -> str:
    """The coefficients, the fit's unless given, keep the decimals that they have in `like`."""
    parts, digits = [], digits_needed(like)
    coef = fit.coef if coef is None else coef
    columns = zip(fit.design.columns, coef, like.coef, strict=True)
    for column, b, b_like in islice(columns, MOST_TERMS):
        if not math.isnan(b):
            size = number(abs(b), digits, b_like)
            sign = "−" if b < 0 and size.strip("0.") else "+"
            parts.append(f"{sign} {size} {symbol(fit.design, column)}".rstrip())
    text = " ".join(parts).removeprefix("+ ") or "0"
    text = "−" + text[2:] if text.startswith("− ") else text
    response = fit.model.response
    left = "ŷ" if isinstance(response, Name) else f"fitted {response.label}"
    return f"{left} = {text}{' + …' * (len(fit.coef) > MOST_TERMS)}"


def digits_needed(fit: Fit) -> int:
    """Three, and more where large terms cancel, as an intercept and a timestamp's slope do."""
    sizes = lengths(fit.all_coordinates)
    largest = float(np.abs(fit.solution.reported[:, -1] * sizes[:-1]).max(initial=0.0))
    cancelled = largest / sizes[-1] if sizes[-1] else 0.0
    return 3 + min(int(math.log10(cancelled)), 12) if 10 < cancelled < math.inf else 3


def changes(fit: Fit, before: Fit) -> str:
    """How each coefficient has changed, as "Δ intercept +0.12   Δ x −0.30"."""
    parts = []
    columns = zip(fit.design.columns, fit.coef, before.coef, strict=True)
    for column, b, old in islice(columns, MOST_TERMS):
        if not math.isnan(b - old):
            parts.append(f"Δ {symbol(fit.design, column) or 'intercept'} {signed(b - old, old, 3)}")
    return "    ".join(parts)


def signed(change: float, like: float, digits: int) -> str:
    """A change in the decimals of what changed, or in as many more as it takes to show."""
    change = 0.0 if abs(change) < 1e-12 * abs(like) else change  # mere rounding
    text = number(abs(change), digits, like)
    if change and not text.strip("0."):
        text = number(abs(change), 2)
    return text if math.isnan(change) else f"{'−' if change < 0 else '+'}{text}"
