"""The choices that a user can make in place of the reader."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from linexplorer.errors import InputError

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " ", "pipe": "|"}
DECIMALS = {"point": ".", ".": ".", "comma": ",", ",": ","}
DATE_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
TYPES = ("number", "date", "text")
MOST_ROWS = 2_000_000_000


def _option(metavar: str, help: str, **more: type) -> Any:
    return field(default=None, metadata={"help": help, "metavar": metavar, **more})


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. What is None is decided from the file."""

    sheet: str | None = _option("NAME", "the sheet of a workbook")
    range: str | None = _option("CELLS", "the cells that hold the table, such as B3:F40 or B3:F")
    separator: str | None = _option(
        "CHAR", "what stands between fields: comma, semicolon, tab, space, pipe or one character"
    )
    decimal: str | None = _option("MARK", "the decimal mark: point or comma")
    header_row: int | None = _option(
        "N", "the row of the file that holds the column names, from 1; 0 if none does", type=int
    )
    last_row: int | None = _option(
        "N", "the row of the file where the data end; totals down to it are kept", type=int
    )
    encoding: str | None = _option("NAME", "the text encoding, such as cp1251 or shift_jis")
    missing: str | None = _option(
        "CODES", "more codes for a missing value, between commas; 'not CODE' keeps one as a value"
    )
    date_order: str | None = _option("ORDER", "how to read 03/04/05: dmy, mdy or ymd")
    types: str | None = _option(
        "NAME=TYPE", "columns to read as number, date or text, between commas"
    )

    @classmethod
    def named(cls, options: Mapping[str, Any]) -> Self:
        known = [option.name for option in fields(cls)]
        for name in options:
            if name not in known:
                raise InputError(f"There is no option “{name}”; there are {', '.join(known)}.")
        return cls(**options)

    def __post_init__(self) -> None:
        for option in fields(self):
            value, wanted = getattr(self, option.name), option.metadata.get("type", str)
            if value is not None and type(value) is not wanted:
                raise self._refusal(option.name, "a whole number" if wanted is int else "text")
        if (mark := self.field_separator) is not None and (len(mark) != 1 or mark in '"\r\n'):
            raise self._refusal("separator", "comma, semicolon, tab, space, pipe or one character")
        top, left, bottom, right = self.corners
        if min(top, left) < 0 or (bottom or top + 1) <= top or (right or left + 1) <= left:
            raise self._refusal("range", "cells such as B3:F40")
        if self.decimal not in (None, *DECIMALS):
            raise self._refusal("decimal", "point or comma")
        if (self.header_row or 0) < 0:
            raise self._refusal("header_row", "0 or more")
        if self.last_row is not None and self.last_row <= (self.header_row or 0):
            raise self._refusal("last_row", "a row below the header")
        for name in ("header_row", "last_row"):
            if (getattr(self, name) or 0) > MOST_ROWS:
                raise self._refusal(name, f"at most {MOST_ROWS:,}")
        if self.date_order not in (None, *DATE_ORDERS):
            raise self._refusal("date_order", "dmy, mdy or ymd")
        if not all(name and kind in TYPES for name, kind in self.column_types.items()):
            raise self._refusal("types", "NAME=number, NAME=date or NAME=text")
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise self._refusal("encoding", "the name of a text encoding") from None

    def _refusal(self, name: str, wanted: str) -> InputError:
        flag = name.replace("_", "-")
        return InputError(f"--{flag} must be {wanted}, not “{getattr(self, name)}”.")

    @property
    def corners(self) -> tuple[int, int, int | None, int | None]:
        """Top, left, bottom and right of the range, as slices count; None for an open end."""
        first, _, last = (self.range or "").partition(":")
        try:
            (top, left), (bottom, right) = cell_position(first), cell_position(last)
        except ValueError:
            return -1, -1, None, None
        return max(top, 0), max(left, 0), bottom + 1 or None, right + 1 or None

    @property
    def field_separator(self) -> str | None:
        return self.separator and SEPARATORS.get(self.separator, self.separator)

    @property
    def decimal_mark(self) -> str | None:
        return DECIMALS.get(self.decimal or "")

    @property
    def missing_codes(self) -> list[str]:
        return [code for code in _items(self.missing) if not code.startswith("not ")]

    @property
    def kept_codes(self) -> list[str]:
        return [code[4:].strip() for code in _items(self.missing) if code.startswith("not ")]

    @property
    def column_types(self) -> dict[str, str]:
        # A name may hold commas, so an item only ends after its type.
        items = re.findall(r",?(.+?(?:=\s*\w+\s*(?=,|$)|$))", (self.types or "").rstrip(", "))
        pairs = (item.rpartition("=") for item in items)
        return {name.strip(): kind.strip() for name, _, kind in pairs}

    def types_with(self, name: str, kind: str) -> str:
        return ",".join(map("=".join, (self.column_types | {name: kind}).items()))


def cell_position(reference: str) -> tuple[int, int]:
    """The row and column of a cell such as B3, from 0; −1 for a part that is left out."""
    if not (parts := re.fullmatch(r"\$?([A-Z]{0,3})\$?(\d{0,9})", reference.strip().upper())):
        raise ValueError(reference)
    column = sum((ord(letter) - 64) * 26**k for k, letter in enumerate(reversed(parts[1])))
    return int(parts[2] or 0) - 1, column - 1


def _items(text: str | None) -> list[str]:
    return [item.strip() for item in (text or "").split(",") if item.strip()]
