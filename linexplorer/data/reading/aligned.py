"""Splits text whose columns are lined up with spaces.

Counting words is not enough there: a cell may be blank, and a label may have two words.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode
from typing import Self

from linexplorer.data.reading.cells import Kind, Row, count_values, is_comment, kind_of

Span = tuple[int, int]

# Fortran fills a cell that overflows with stars, which then touch its neighbours.
WORD = re.compile(r'"(?:[^"\\]|\\.)*"(?![^ \t])|\*{3,}|[^ \t]+?(?=\*{3})|[^ \t]+')


def words_of(line: str) -> Row:
    marker, line = _without_marker(line)
    return _marked(marker, [_unquoted(word) for word in WORD.findall(line)])


@dataclass(frozen=True)
class Alignment:
    spans: Sequence[Span]
    """The character positions that each column covers."""

    @classmethod
    def of(cls, lines: Sequence[str]) -> Self | None:
        """The columns that the typical lines share, if they do line up."""
        counts = [count_values(words_of(line)) for line in lines]
        if not any(counts):
            return None
        usual = mode(count for count in counts if count)
        typical = [line.expandtabs() for line, n in zip(lines, counts, strict=True) if n >= usual]
        ink = Counter(
            at for line in typical for word in WORD.finditer(line) for at in range(*word.span())
        )
        profile = "".join(" x"[ink[at] > len(typical) / 10] for at in range(max(ink) + 1))
        alignment = cls([run.span() for run in re.finditer("x+", profile)])
        placed = [alignment._by_position(line) for line in typical]
        fitting = sum(row is not None and count_values(row) >= usual for row in placed)
        return alignment if fitting >= 0.9 * len(typical) else None

    def split(self, line: str) -> Row:
        marker, line = _without_marker(line.expandtabs())
        words = words_of(line)
        values = count_values(words)
        if len(words) == len(self.spans) and (marker or values in (0, len(words))):
            return _marked(marker, words)
        phrases = re.split(" {2,}", line.strip())
        if len(phrases) == len(self.spans) and not values:
            return _marked(marker, [_unquoted(phrase) for phrase in phrases])
        placed = self._by_position(line)
        if placed is None and abs(len(words) - len(self.spans)) > 1 and values <= len(words) / 2:
            return _marked(marker, [line.strip()])
        return _marked(marker, placed or words)

    def _by_position(self, line: str) -> Row | None:
        """Each word in the column that it is nearest to; None if the line ignores the columns."""
        cells: list[Row] = [[] for _ in range(len(self.spans) + 1)]
        for word in WORD.finditer(line):
            overlaps = [min(word.end(), end) - max(word.start(), at) for at, end in self.spans]
            if word[0].startswith("***"):
                continue
            if sum(overlap > 0 for overlap in overlaps) > 1 or not overlaps:
                return None
            is_remark = word.start() > self.spans[-1][1] + 1
            cells[-1 if is_remark else overlaps.index(max(overlaps))].append(_unquoted(word[0]))
        if any(len(cell) > 1 and Kind.WORD not in map(kind_of, cell) for cell in cells):
            return None
        return [" ".join(cell) for cell in (cells if cells[-1] else cells[:-1])]


def _unquoted(word: str) -> str:
    return word[1:-1].strip() if len(word) > 1 and word[0] == '"' == word[-1] else word.strip()


def _without_marker(line: str) -> tuple[str, str]:
    """The sign that starts a comment is no word of its own."""
    if not is_comment(line.lstrip()):
        return "", line
    return "#", re.sub("[#%/]+", lambda marker: " " * len(marker[0]), line, count=1)


def _marked(marker: str, row: Row) -> Row:
    return [f"{marker} {''.join(row[:1])}".strip(), *row[1:]] if marker else row
