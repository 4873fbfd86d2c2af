"""Text on its way to a spreadsheet."""

import re

_NUMBER = re.compile(r"[-+−]?[\d.,]+(e[-+−]?\d+)?")


def as_cell(text: str) -> str:
    """A number as spreadsheets read it, and other text so that they never run it.

    >>> as_cell("−1,234.5"), as_cell("=1+1")
    ('-1234.5', "'=1+1")
    """
    if _NUMBER.fullmatch(text):
        return text.replace("−", "-").replace(",", "")
    return as_text(text)


def as_text(text: str) -> str:
    could_run = text.startswith(("=", "+", "-", "@", "\t", "\r")) and text.strip("+-") != ""
    return "'" + text if could_run else text
