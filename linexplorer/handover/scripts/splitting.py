"""Splits text as pandas and R do, which is more plainly than linexplorer's own reader."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from linexplorer.data.reading.text_grid import PIECE
from linexplorer.progress import Progress

SPACES = " "
"""The separator that stands for any run of spaces and tabs."""

Types = Mapping[int, type[pl.DataType]]
"""The wanted columns by position, and what they are expected to hold."""

_words = re.compile(r'"([^"]*)"|([^ \t\r\n]+)').findall


class Irregular(Exception):
    """A plain reader cannot be trusted with the file."""


class Cells(NamedTuple):
    columns: dict[int, pl.Series]
    """As they are written, or as numbers where they are nothing else."""
    widths: set[int]
    """The lengths that the rows have."""
    has_footer: bool


def split_text(
    text: bytes, separator: str, start: int, length: int, types: Types, progress: Progress
) -> tuple[list[Sequence[str]], Cells, bool]:
    """The rows in the first `start` lines, the next `length` rows, and whether they quote numbers.

    The text is UTF-8, and its lines end in LF.
    """
    if not separator.isascii():
        raise Irregular
    stream = io.BytesIO(text)
    above = list(_split(islice(stream, start), separator))
    body, edge = stream.read(), rb" \t" if separator == SPACES else re.escape(separator).encode()
    opening = rb'"(?<![^%b\n]")' % edge  # the quote comes first, which is far quicker to find
    has_quotes = b'"' in body
    quoted = opening + rb'[^"]*(?:""[^"]*)*"(?![^%b\n])' % edge
    bare = re.sub(quoted, b"0", body) if has_quotes else body
    # A quote inside a cell, as in 5" pipe, starts a quotation for R.
    if (stray := bare.find(b'"')) >= 0 and bare.count(b"\n", 0, stray) < length:
        raise Irregular
    cells = _of_one_width(body, bare, separator, length, types) or pick(
        _split(io.BytesIO(body), separator), length, types, progress
    )
    return above, cells, has_quotes and bool(re.search(opening + rb"[-+.\d]", body))


def pick(
    rows: Iterable[Sequence[str]], length: int, wanted: Collection[int], progress: Progress
) -> Cells:
    columns: dict[int, list[str]] = {at: [] for at in wanted}
    widths, count, rest = set(), 0, iter(rows)
    for count, row in enumerate(islice(rest, length), 1):
        if not count % 20_000:
            progress(count / length)
        widths.add(len(row))
        for at, cells in columns.items():
            cells.append(row[at] if at < len(row) else "")
    if count < length:
        raise Irregular
    series = {at: pl.Series(cells) for at, cells in columns.items()}
    return Cells(series, widths, next(rest, None) is not None)


def _split(lines: Iterable[bytes], separator: str) -> Iterable[Sequence[str]]:
    texts = map(bytes.decode, lines)
    if separator == SPACES:
        return ([quoted or word for quoted, word in _words(line)] for line in texts)
    return csv.reader(texts, delimiter=separator, strict=True)


def _of_one_width(
    body: bytes, bare: bytes, separator: str, length: int, types: Types
) -> Cells | None:
    """The quick way, if no row is longer or shorter than the first. `bare` has no quotations."""
    footer = _count(bare, "\n") + (not bare.endswith(b"\n")) - length
    width = io.BytesIO(bare).readline().count(separator.encode()) + 1
    if separator == SPACES or footer < 0 or width <= max(1, *types):
        return None
    if footer:
        body, bare = (each.removesuffix(b"\n").rsplit(b"\n", footer)[0] for each in (body, bare))
    if _count(bare, separator) != length * (width - 1):
        return None
    for expected in types, {}:
        schema = {str(at): expected.get(at, pl.String) for at in range(width)}
        with suppress(pl.exceptions.PolarsError):
            rows = pl.read_csv(
                body,
                has_header=False,
                separator=separator,
                schema=schema,
                empty_string_is_null=False,
            )
            if len(rows) == length and not any(rows[:, at].has_nulls() for at in types):
                return Cells({at: rows[:, at] for at in types}, {width}, bool(footer))
    return None


def _count(text: bytes, sign: str) -> int:
    """Several times as fast as `bytes.count`."""
    codes = np.frombuffer(text, np.uint8)
    pieces = np.array_split(codes, len(codes) // PIECE + 1)
    return sum(int(np.count_nonzero(piece == ord(sign))) for piece in pieces)
