"""Breaks sections of formulas into lines and columns, at the largest size that fits."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from linexplorer.theory.notation import Part, Section
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.formulas.setting import APART, SIGNS, Box, Mark, pieces

GUTTER, INDENT, HEADING, PROSE, LEADING, BETWEEN = 24, 22, 22, 17, 9, 12
SCALES = np.geomspace(1.25, 0.25, 36).tolist()


@dataclass
class Flowed:
    """In the units of the type, which `scale` turns into pixels."""

    scale: float
    columns: int
    height: float = 0.0
    is_too_wide: bool = False
    rows: list[tuple[float, float, Box]] = field(default_factory=list)
    prose: list[tuple[float, float, Words]] = field(default_factory=list)

    @property
    def marks(self) -> list[Mark]:
        return [mark for left, baseline, box in self.rows for mark in box.at(left, baseline)]


class Flow:
    def __init__(
        self, sections: Sequence[Section], widths: Iterator[float], ink: str, muted: str
    ) -> None:
        self._blocks = [
            (
                Words(section.title, ink, 13, True),
                [Words(f"{word} ", muted) for word in section.note.split()],
                [pieces(line, widths) for line in section.lines],
            )
            for section in sections
        ]

    def best(self, width: float, height: float, least_scale: float) -> Flowed:
        """What does not fit at `least_scale` is left to be scrolled."""
        for scale in SCALES:
            most = min(max(int(width / scale // 380), 1), len(self._blocks))
            for columns in range(1, most + 1):
                tried = self.at(width, scale, columns)
                if not tried.is_too_wide and tried.height * scale <= height:
                    return tried
            if scale < least_scale:
                break
        scrolling = (self.at(width, scale, 1) for scale in SCALES if scale < 1.01)
        return next((each for each in scrolling if not each.is_too_wide), tried)

    def at(self, width: float, scale: float, columns: int) -> Flowed:
        measure = (width / scale - GUTTER * (columns - 1)) / columns
        blocks = [self._block(k, measure) for k in range(len(self._blocks))]
        page, total = Flowed(scale, columns), sum(block.height for block in blocks)
        column, top, done = 0, 0.0, 0.0
        for block in blocks:
            if top and done + block.height / 2 > total * (column + 1) / columns:
                column, top = column + 1, 0.0
            left = column * (measure + GUTTER)
            page.rows += [(x + left, y + top, box) for x, y, box in block.rows]
            page.prose += [(x + left, y + top, words) for x, y, words in block.prose]
            page.is_too_wide |= block.is_too_wide
            top, done = top + block.height, done + block.height
            page.height = max(page.height, top - BETWEEN)
        return page

    def _block(self, index: int, measure: float) -> Flowed:
        (title, note, lines), block = self._blocks[index], Flowed(1, 1)
        y = 0.0
        if title.text:
            block.prose.append((0, HEADING / 2, title.elided(measure)))
            y += HEADING
        for run in _filled([word.width for word in note], measure, 0, {}):
            words = note[0]._replace(text="".join(note[k].text for k in run))
            block.prose.append((0, y + PROSE / 2 - 2, words.elided(measure + 4)))
            y += PROSE
        for line in lines:
            runs = _filled([box.width for _, box in line], measure, INDENT, _clauses(line))
            for number, run in enumerate(runs):
                boxes = [line[k][1] for k in run]
                x = -2 * SIGNS[APART][1] if line[run[0]][0] == APART else INDENT * bool(number)
                y += LEADING / 2 + max(box.ascent for box in boxes)
                for box in boxes:
                    block.rows.append((x, y, box))
                    x += box.width
                y += LEADING / 2 + max(box.descent for box in boxes)
                block.is_too_wide |= x > measure
        block.height = y + BETWEEN
        return block


def _clauses(line: Sequence[tuple[Part, Box]]) -> dict[int, float]:
    """Where each further equation of a line begins, and how wide it is."""
    starts = [k for k, (part, _) in enumerate(line) if part in (APART, r"\Rightarrow")]
    ends = pairwise([*starts, len(line)])
    return {start: sum(box.width for _, box in line[start:stop]) for start, stop in ends}


def _filled(
    widths: Sequence[float], measure: float, indent: float, together: Mapping[int, float]
) -> list[list[int]]:
    """Which pieces go on each line."""
    runs: list[list[int]] = []
    used = np.inf
    for k, width in enumerate(widths):
        if used + together.get(k, width) > measure:
            used = indent if runs else 0.0
            runs.append([])
        runs[-1].append(k)
        used += width
    return runs
