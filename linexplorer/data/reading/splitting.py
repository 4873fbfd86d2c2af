"""Chooses what separates the fields, and splits lines by it."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from linexplorer.data.reading.aligned import Alignment, words_of
from linexplorer.data.reading.cells import Kind, Row, count_values, is_comment, is_measured, kind_of

TAB_RUNS = "\t\t"
"""Stands for as many tabs as it takes to line the columns up."""
UNSPLIT = "\x1f"
"""The separator of a file with one column: a character that text does not hold."""
WEIGHTS = {"\t": 1.0, TAB_RUNS: 1.0, ";": 1.0, "|": 1.0, ",": 1.0, " ": 0.2}
"""The first wins a tie. Spaces are everywhere, so they prove less."""

_run_together = re.compile(r"\d\.?[\s;|,]+[-+.]?\d").search


@dataclass(frozen=True)
class Splitter:
    separator: str
    alignment: Alignment | None = None

    def numbered_rows(self, lines: Sequence[str]) -> Iterator[tuple[int, Row]]:
        """Each row's trimmed cells, after the position of the line on which it starts."""
        if self.separator == " ":
            return enumerate(map(self.alignment.split if self.alignment else words_of, lines))
        if self.separator == TAB_RUNS:
            return ((at, list(filter(None, row))) for at, row in _delimited(lines, "\t"))
        return _delimited(lines, self.separator)

    def rows(self, lines: Sequence[str]) -> Iterator[Row]:
        return (row for _, row in self.numbered_rows(lines))


def choose_splitter(lines: Sequence[str], separator: str | None) -> Splitter:
    """The splitter that makes the most table-like rows of the first lines of a file."""
    declared = re.fullmatch(r'"?sep=(.)"?\s*', lines[0])
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if not is_comment(line.lstrip())] or lines
    separator = separator or (declared[1] if declared else _best_separator(lines))
    return Splitter(separator, Alignment.of(lines) if separator == " " else None)


def _best_separator(lines: Sequence[str]) -> str:
    whole = [line.strip().strip('"') for line in lines]
    values = [line for line in whole if _kind(line) is Kind.VALUE]
    if values and len(values) >= len(lines) / 2:
        # Lines such as 1,5 are one column only under a name that has no comma.
        above = whole[: whole.index(values[0])]
        split_by = [mark for mark in ", " if all(mark in line for line in values)]
        if not split_by or (above and split_by[0] not in above[-1]):
            return UNSPLIT
    text = "\n".join(lines)
    scores = {
        separator: weight * _score(list(Splitter(separator).rows(lines)))
        for separator, weight in WEIGHTS.items()
        if separator in text
    }
    best = max(scores, key=scores.__getitem__, default=UNSPLIT)
    return best if scores.get(best) else UNSPLIT


def _kind(cell: str) -> Kind:
    kind = kind_of(cell)
    return Kind.VALUE if kind is Kind.WORD and is_measured(cell) else kind


def _score(rows: list[Row]) -> float:
    """The worth of the rows of the commonest width; more if one of them could be a header."""
    worth: dict[int, float] = defaultdict(float)
    values: dict[int, set[int]] = {}
    for row in rows:
        kinds = [_kind(cell) for cell in row]
        words = (cell for cell, kind in zip(row, kinds, strict=True) if kind is Kind.WORD)
        count = kinds.count(Kind.VALUE)
        if len(row) > 1:
            worth[len(row)] += 0.02 if not count else 0.1 if any(map(_run_together, words)) else 1
            values.setdefault(len(row), set()).add(count)
    # Some of the labels in a lone column hold a separator by chance.
    if rows and len(rows[0]) == 1 and not any(map(count_values, rows)):
        return 0
    headed = {width for width, counts in values.items() if 0 in counts and len(counts) > 1}
    return max((sum_ * (4 if width in headed else 1) for width, sum_ in worth.items()), default=0)


def _delimited(lines: Sequence[str], separator: str) -> Iterator[tuple[int, Row]]:
    start = 0
    while start < len(lines):
        offset, rest = start, (lines[at] + "\n" for at in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                yield start, [cell.strip() for cell in row]
                start = offset + reader.line_num
        except csv.Error:
            # A stray quote must not swallow the lines below it.
            yield start, [cell.strip() for cell in _leniently(lines[start], separator)]
            start += 1


def _leniently(line: str, separator: str) -> Row:
    if line.count('"') % 2 or len(line) > csv.field_size_limit():
        return [cell.strip().strip('"') for cell in line.split(separator)]
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
