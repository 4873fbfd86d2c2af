"""Numbers and lists as they are written for people."""

import math
from collections.abc import Sequence
from functools import lru_cache

UNDEFINED = "–"


def number(value: float, digits: int = 4, like: float | None = None) -> str:
    """`value` to `digits` significant digits, or to the decimals that `like` would get.

    Passing the same `like` keeps a changing number from changing its shape.

    >>> number(-3.14159), number(0.05, like=12.0), number(1.5e-9), number(math.nan)
    ('−3.142', '0.05', '1.500e−09', '–')
    """
    if math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    size = abs(like) if like is not None and math.isfinite(like) and like else abs(value)
    exponent = _exponent(size, digits)
    decimals = max(digits - 1 - exponent, 0)
    if -5 < exponent < max(9, digits) and abs(value) < 1e15:
        text = f"{value:z,.{decimals}f}" if abs(value) >= 1e4 else f"{value:z.{decimals}f}"
    else:
        text = f"{value:z.{digits - 1}e}"
    return text.replace("-", "−")


@lru_cache(maxsize=1024)
def _exponent(size: float, digits: int) -> int:
    """The power of ten after rounding. A drag asks for the same ones in every frame."""
    return int(f"{size:.{digits - 1}e}".partition("e")[2])


def share(value: float, like: float | None = None, decimals: int = 3) -> str:
    """An R², with as many decimals as it takes not to look like 1.

    >>> share(0.25), share(0.99973), share(1.0)
    ('0.250', '0.99973', '1.000')
    """
    gap = 1 - (value if like is None else like)
    needed = 1 - math.floor(math.log10(gap)) if 1e-9 < gap < 0.01 else 0
    return number(value, max(decimals, needed) + 1, like=1)


def p_value(p: float) -> str:
    """
    >>> p_value(0.01234), p_value(1.49e-12), p_value(0.0)
    ('0.0123', '1.5e−12', '<1e−300')
    """
    if p < 1e-300:
        return "<1e−300"
    return number(p, 2, like=1e-9) if p < 1e-4 else number(p, 4, like=0.1)


def stated(name: str, value: str) -> str:
    """
    >>> stated("p", p_value(0.5)), stated("p", p_value(0.0))
    ('p = 0.5000', 'p < 1e−300')
    """
    return f"{name} = {value}".replace("= <", "< ")


def count(n: int, noun: str) -> str:
    """
    >>> count(1, "row"), count(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def listing(items: Sequence[str], total: int | None = None, most: int = 6) -> str:
    """The first few of `total` items.

    >>> listing(["a", "b", "c"]), listing(["a", "b", "c"], most=2)
    ('a, b and c', 'a, b and 1 more')
    """
    shown = list(items[:most])
    if more := (len(items) if total is None else total) - len(shown):
        shown.append(f"{more:,} more")
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else "".join(shown)
