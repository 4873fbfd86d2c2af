"""A table on screen, set as text in a figure."""

from itertools import accumulate

from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QTableView

from linexplorer.wording import count
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.sheet.model import SheetModel
from linexplorer_app.theme import LIGHT

ROW_HEIGHT, GAP, WIDEST = 21, 18, 300
SMALLEST = 0.7  # type shrinks this far to fit; beyond it, rows and columns are left out


class Cells:
    """From the first row and column that the user has scrolled to."""

    def __init__(self, table: QTableView) -> None:
        self._model = model = table.model()
        self._sheet = model if isinstance(model, SheetModel) else None
        self._is_numbered = not table.verticalHeader().isHidden()
        self._rows = range(max(table.rowAt(0), 0), model.rowCount())
        columns = range(max(table.columnAt(0), 0) if self._sheet else 0, model.columnCount())
        self._columns = [j for j in columns if not table.isColumnHidden(j)]
        self._column_count = len(self._columns) + columns.start
        self.height = ROW_HEIGHT * (len(self._rows) + 1 + bool(self._rows.start or columns.start))

    def paint(self, sketch: Sketch, room: QRectF, margin: float) -> None:
        scale = min(room.height() / self.height, 1)
        rows = self._rows
        if scale < SMALLEST:
            scale, rows = 1, rows[: max(int(room.height() / ROW_HEIGHT) - 2, 1)]
        columns = self._written(rows, (room.width() - 2 * margin) / SMALLEST)
        rights = list(accumulate(map(_width, columns), initial=-GAP))[1:]
        scale = min(scale, (room.width() - 2 * margin) / max([*rights, 1]))
        with sketch.inside(room.adjusted(margin, 0, 0, 0), scale):
            for j, (column, right) in enumerate(zip(columns, rights, strict=True)):
                at, side = (
                    (right, 1) if self._is_flush_right(j) else (right - _width(column) + GAP, 0)
                )
                for i, words in enumerate(column):
                    sketch.text((at, ROW_HEIGHT * (i + 0.5)), words, (side, 0.5))
            self._paint_rules(sketch, rows, max(rights, default=0))
            extent = self._extent(len(rows), len(columns) - self._is_numbered)
            sketch.text((0, ROW_HEIGHT * (len(rows) + 1.5)), Words(extent, LIGHT.muted, 11))

    def _written(self, rows: range, room: float) -> list[list[Words]]:
        """As many columns as fit, each headed by its name."""
        model, columns = self._model, []
        if self._is_numbered:
            numbers = (str(model.headerData(i, Qt.Orientation.Vertical)) for i in rows)
            columns.append([Words(text, LIGHT.muted) for text in ("", *numbers)])
        for j in self._columns:
            name = Words(str(model.headerData(j, Qt.Orientation.Horizontal)), LIGHT.muted)
            cells = (Words(model.index(i, j).data() or "", LIGHT.ink) for i in rows)
            column = [words.elided(WIDEST) for words in (name, *cells)]
            if columns and sum(map(_width, [*columns, column])) - GAP > room:
                break
            columns.append(column)
        return columns

    def _is_flush_right(self, place: int) -> bool:
        if self._sheet and place:
            return self._sheet.columns[self._columns[place - 1]].is_numeric
        return bool(place) or self._is_numbered

    def _paint_rules(self, sketch: Sketch, rows: range, right: float) -> None:
        """Under the names, and through the rows that are excluded."""
        sketch.segments((0, ROW_HEIGHT), (right, ROW_HEIGHT), Stroke(LIGHT.faint))
        for place, line in enumerate(rows, 1):
            if self._sheet and self._sheet.is_excluded(self._sheet.row_at(line)):
                middle = ROW_HEIGHT * (place + 0.5)
                sketch.segments((0, middle), (right, middle), Stroke(LIGHT.muted))

    def _extent(self, rows: int, columns: int) -> str:
        shown = (rows, self._model.rowCount(), "row"), (columns, self._column_count, "column")
        parts = [f"{some:,} of {count(whole, noun)}" for some, whole, noun in shown if some < whole]
        return f"Showing {' and '.join(parts)}" if parts else ""


def _width(column: list[Words]) -> float:
    return max(words.width for words in column) + GAP
