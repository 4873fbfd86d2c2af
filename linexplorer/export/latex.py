"""Users' text inside LaTeX."""

import re

_COMMANDS = {
    "\\": "textbackslash",
    "^": "textasciicircum",
    "~": "textasciitilde",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
    "`": "textasciigrave",
}
_ESCAPES = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"\\{command}{{}}" for sign, command in _COMMANDS.items()},
}
_TABLE = str.maketrans(_ESCAPES)
SCRIPTS = re.compile("([⁻⁰¹²³⁴-⁹]+|[₀-₉]+)")
"""Raised and lowered digits, of which LaTeX knows few."""
_LEVELLED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "-01234567890123456789")


def escape(text: str) -> str:
    r"""`text` as it must be written in LaTeX's text mode to come out unchanged, on one line.

    >>> print(escape("50%_\\ a & b"))
    50\%\_\textbackslash{} a \& b
    """
    return " ".join(text.split()).translate(_TABLE)


def script(digits: str) -> str:
    """A match of `SCRIPTS`, for math mode.

    >>> script("⁻¹²"), script("₃")
    ('^{-12}', '_{3}')
    """
    return f"{'_' if '₀' <= digits[0] <= '₉' else '^'}{{{digits.translate(_LEVELLED)}}}"
