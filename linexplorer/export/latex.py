"""Users' text inside LaTeX."""

_COMMANDS = {
    "\\": "textbackslash",
    "^": "textasciicircum",
    "~": "textasciitilde",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
    "`": "textasciigrave",
}
ESCAPES = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"\\{command}{{}}" for sign, command in _COMMANDS.items()},
}
_TABLE = str.maketrans(ESCAPES)


def escape(text: str) -> str:
    r"""`text` as it must be written in LaTeX's text mode to come out unchanged, on one line.

    >>> print(escape("50%_\\ a & b"))
    50\%\_\textbackslash{} a \& b
    """
    return " ".join(text.split()).translate(_TABLE)
