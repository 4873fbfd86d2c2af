"""Sets a comparison as lines that suit a width."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from linexplorer.choosing.comparison import text
from linexplorer.choosing.comparison.results import Comparison
from linexplorer_app.plot.drawing.markers import Marker
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.theme import Theme
from linexplorer_app.views.compare.lines import LINE, MARGIN, PIN_ROOM, Cell, Line, Tree

GAP, BADGE, TIGHT_LINE = 14, 34, 17
DISPENSABLE = ("sigma", "r2", "cv_se", "rank", "adjusted_r2", "bic")
"""The columns that make way when there is too little room, first to last."""
MOST_COEFFICIENTS = 300


def typeset(comparison: Comparison, width: float, theme: Theme) -> list[Line]:
    setter = _Setter(comparison, width - MARGIN, theme)
    sections = [[*setter.models(), *setter.notes()], [*setter.tests()]]
    responses = text.by_response(comparison)
    for response, models in responses.items():
        heading = f"For {response}" if len(responses) > 1 else "Coefficient"
        sections.append([*setter.coefficients(heading, models)])
    return [line for section in sections if section for line in (Line(height=10), *section)]


class _Setter:
    def __init__(self, comparison: Comparison, right: float, theme: Theme) -> None:
        self._comparison, self._right, self._theme = comparison, right, theme

    def models(self) -> Iterator[Line]:
        comparison, theme, right = self._comparison, self._theme, self._right - PIN_ROOM
        columns = text.criteria(comparison)
        widths = {
            k: _widest([text.HEADINGS[k], *cells], True) + GAP for k, cells in columns.items()
        }
        for key in DISPENSABLE:
            if sum(widths.values()) > right - MARGIN - GAP:
                del widths[key]
        left = right - sum(widths.values())
        edges = dict(zip(widths, left + np.cumsum(list(widths.values())), strict=True))
        names = [
            (
                Words(entry.model.formula, theme.ink),
                Words("  " + text.qualifiers(entry), theme.muted),
            )
            for entry in comparison.entries
        ]
        # Where a name does not fit beside the numbers, each model gets two lines.
        start = MARGIN + BADGE + 4
        is_stacked = start + max(a.width + b.width for a, b in names) > left
        down = 0.45 * LINE * is_stacked
        title = self._heading(MARGIN, "Model" * (left > MARGIN + 40))
        yield Line(
            [title, *(self._heading(x, text.HEADINGS[k], 1) for k, x in edges.items())],
            has_rule=True,
        )
        best = {key: comparison.best(key) for key in edges}
        for group in comparison.groups:
            if len(comparison.groups) > 1:
                scale = text.scale_text(comparison.entries[group[0]].model)
                words = Words(f"Of {scale}", theme.muted, 11).elided(self._right - MARGIN)
                yield Line([Cell(MARGIN, words, down=2)])
            for i in group:
                more = names[i][1].elided((right - start) / 2)
                formula = names[i][0].elided(right - start - more.width)
                cells = [self._badge(MARGIN + 2, i)._replace(down=-down)]
                cells += [
                    Cell(start, formula, 0, -down),
                    Cell(start + formula.width, more, 0, -down),
                ]
                for key, x in edges.items():
                    colour = theme.muted if key == "cv_se" else theme.ink
                    words = Words(columns[key][i], colour, 12, i in best[key])
                    cells.append(Cell(x, words, 1, down, i in best[key]))
                yield Line(cells, LINE + 4 + 2 * down, model=i)

    def notes(self) -> Iterator[Line]:
        for note in text.notes(self._comparison):
            yield Line(height=3)
            for words in Words(note, self._theme.muted, 11).wrapped(self._right - MARGIN):
                yield Line([Cell(MARGIN, words)], 15)

    def tests(self) -> Iterator[Line]:
        table = text.f_table(self._comparison)
        if not table.rows:
            return
        widths = [_widest(column) + GAP for column in zip(table.header, *table.rows, strict=True)]
        edges = MARGIN + np.cumsum(widths) - GAP
        edges *= min(max(self._right / edges[-1], 1), 1.3)  # spread out, where there is room
        places = [(MARGIN, 0), *((x, 1) for x in edges[1:])]
        header = zip(places, table.header, strict=True)
        yield Line([self._heading(x, name, anchor) for (x, anchor), name in header], has_rule=True)
        for row in table.rows:
            cells = zip(places, row, strict=True)
            yield Line([Cell(x, Words(each, self._theme.ink), a) for (x, a), each in cells])

    def coefficients(self, heading: str, models: Sequence[int]) -> Iterator[Line]:
        """Each coefficient has its own scale in the forest, and all share the zero."""
        theme, right, found = self._theme, self._right, text.estimates(self._comparison, models)
        shown = dict(itertools.islice(found.items(), MOST_COEFFICIENTS))
        if not shown:
            return
        every, interval = (
            [e for each in shown.values() for e in each],
            text.interval_heading(self._comparison),
        )
        name_room = min(_widest([heading, *shown], True), 0.26 * right)
        badge = MARGIN + name_room + GAP / 2
        estimate = badge + BADGE + _widest(["Estimate", *(e.text for e in every)])
        limits = estimate + GAP + _widest([interval, *(e.interval for e in every)])
        has_limits = limits + 70 < right
        left = (limits if has_limits else estimate) + GAP + 4
        zero, reach = (left + right - 4) / 2, max(right - 4 - left, 0) / 2
        header = [
            Cell(MARGIN, Words(heading, theme.muted, 11, True).elided(name_room + BADGE)),
            self._heading(estimate, "Estimate", 1),
            self._heading(limits, interval * has_limits, 1),
            self._heading(zero, "0", 0.5),
            Cell(right, Words("each to its own scale" * (reach > 125), theme.muted, 11), 1),
        ]
        yield Line(header, has_rule=True)
        for name, estimates in shown.items():
            largest = np.fmax.reduce(np.abs([e.values for e in estimates]), axis=None) or 1.0
            lines: list[Line] = []
            for e in estimates:
                cells = [
                    Cell(MARGIN, Words(name * (not lines), theme.ink).elided(name_room)),
                    self._badge(badge, e.model),
                    Cell(estimate, Words(e.text, theme.ink), 1),
                    Cell(limits, Words(e.interval * has_limits, theme.muted), 1),
                ]
                tree = Tree(zero, zero + reach * (e.values / largest), self._marker(e.model))
                lines.append(Line(cells, TIGHT_LINE, tree=tree))
            space = Line(height=3, tree=tree._replace(x=np.full(3, np.nan)))
            yield from (space, *lines, replace(space, has_rule=True))
        if more := len(found) - len(shown):
            yield Line(
                [Cell(MARGIN, Words(f"and {more:,} more, in a copy of the tables", theme.muted))]
            )

    def _heading(self, x: float, name: str, anchor: float = 0.0) -> Cell:
        return Cell(x, Words(name, self._theme.muted, 11, True), anchor)

    def _badge(self, x: float, model: int) -> Cell:
        words = Words(text.letter(model), self._theme.ink, 12, True)
        return Cell(x + 15, words, marker=self._marker(model))

    def _marker(self, model: int) -> Marker:
        colours = self._theme.groups
        return Marker(3.8, colours[model % len(colours)], self._theme.paper, 0.8, outline=model)


def _widest(texts: Sequence[str], bold: bool = False) -> float:
    """Only the longest few are measured."""
    return max(Words(each, "", 12, bold).width for each in sorted(texts, key=len)[-8:])
