"""Shows a table of text, and copies it as spreadsheet cells, Markdown or LaTeX."""

from collections.abc import Sequence
from functools import partial
from heapq import nlargest

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QEnterEvent, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QLabel, QTableWidget, QTableWidgetItem

from linexplorer.export.cells import as_cell, as_text
from linexplorer.export.markup import CELLS, TABLE_FORMS, as_cells
from linexplorer.export.tables import TextTable
from linexplorer_app.controls.basic import LEFT, RIGHT, action, explanation, tooltip

COPY_KEYS = QKeySequence.StandardKey.Copy, "Ctrl+Shift+M", "Ctrl+Shift+L"
GAP, LEAST_GAP = 1.4, 0.8  # of the type size
LEAST_NAME, WIDEST_COLUMN = 6, 25
UNLIMITED = 2**24 - 1  # the largest size that Qt gives a widget


class Headline(QLabel):
    """Figures above a table, which wrap."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setObjectName("headline")
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._figures: Sequence[str] = ()

    def enterEvent(self, event: QEnterEvent) -> None:
        self.setToolTip("".join(map(explanation, self._figures)))

    def present(self, figures: Sequence[str], steady: bool) -> None:
        """With `steady` it keeps its size if it can, which spares laying out all around it."""
        self._figures = figures
        text = "     ".join(figure.replace(" ", "\u00a0") for figure in figures)
        text = text.replace("     p\u00a0", ",\u00a0\u00a0p\u00a0")  # it stays with its F
        if is_steady := steady and len(text) <= len(self.text()):
            self.setFixedSize(self.size())
        self.setText(text)
        if not is_steady:
            self.setMinimumSize(1, 0)
            self.setMaximumSize(UNLIMITED, UNLIMITED)


class TableView(QTableWidget):
    """It takes its full height, to be scrolled along with what is around it.

    In too narrow a place its columns close up, long names are cut short, and then the
    `dispensable` columns make way. Only what is still too wide has to be scrolled.
    """

    MOST_ROWS, MOST_COLUMNS = 2000, 60
    shed = Signal(list)
    """With the headings of the columns that have made way, whenever those change."""

    def __init__(self) -> None:
        super().__init__()
        self._shown = self._whole = TextTable([], [])
        self.dispensable: Sequence[Sequence[int]] = ()
        """Columns that go together, in the order in which they go."""
        self._shed: list[str] = []
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # terms often differ only at the end
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for form, key in zip(TABLE_FORMS, COPY_KEYS, strict=True):
            copy = action(self, f"Copy as {form}", partial(self._copy, form), keys=[key])
            copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self.addAction(copy)

    def present(self, table: TextTable, steady: bool = False) -> None:
        """With `steady`, columns only ever widen, so that changing numbers do not shake them."""
        header = list(table.header[: self.MOST_COLUMNS])
        rows = [row[: len(header)] for row in table.rows[: self.MOST_ROWS]]
        old = self._shown.rows
        if header != self._shown.header or len(rows) != len(old):
            self._build(header, len(rows))
            old, steady = [[""] * len(header)] * len(rows), False
        has_grown = False
        for i, (row, old_row) in enumerate(zip(rows, old, strict=True)):
            for j, (text, old_text) in enumerate(zip(row, old_row, strict=True)):
                if text != old_text and (item := self.item(i, j)):
                    has_grown |= len(text) > len(old_text)
                    item.setText(text)
        self._shown, self._whole = TextTable(header, rows), table
        if has_grown or not steady:
            self._fit(steady)
        if self.underMouse() and not steady:
            self._explain()

    def enterEvent(self, event: QEnterEvent) -> None:
        self._explain()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit(steady=False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit(steady=False)

    def _explain(self) -> None:
        """Only once the mouse is here, since the glossary is slow to load."""
        header = self._shown.header
        for j, name in enumerate(header):
            if heading := self.horizontalHeaderItem(j):
                heading.setToolTip(explanation(name))
        for i, (name, *_) in enumerate(self._shown.rows):
            if item := self.item(i, 0):  # the other tables' rows are named by the user
                item.setToolTip(explanation(name) if header[0] == "Check" else tooltip(name))

    def _fit(self, steady: bool) -> None:
        header, rows = self._shown.header, self._shown.rows
        height = self.fontMetrics().height() + 7
        self.horizontalHeader().setFixedHeight(height + 2)
        self.verticalHeader().setMinimumSectionSize(height)
        self.verticalHeader().setDefaultSectionSize(height)
        widths, room = self._widths(), self.viewport().width()
        if steady:
            wider = [width and max(width, self.columnWidth(j)) for j, width in enumerate(widths)]
            widths = wider if sum(wider) <= max(room, sum(widths)) else widths
        for j, width in enumerate(widths):
            self.setColumnHidden(j, not width)
            self.setColumnWidth(j, width)
        self.setFixedHeight(height * (len(rows) + 1) + 3 + 9 * (sum(widths) > room))
        if self._shed != (shed := [k for k, w in zip(header, widths, strict=True) if not w]):
            self._shed = shed
            self.shed.emit(shed)

    def _widths(self) -> list[int]:
        """0 for a column that makes way."""
        header, rows = self._shown.header, self._shown.rows
        metrics, em, room = self.fontMetrics(), self.fontInfo().pixelSize(), self.viewport().width()

        def widest(column: Sequence[str]) -> int:
            """Of the heading, and of the longest cells with their widest digits."""
            texts = column[0], *(text.replace("1", "0") for text in nlargest(3, column, key=len))
            return min(max(map(metrics.horizontalAdvance, texts)), WIDEST_COLUMN * em)

        needed = dict(enumerate(map(widest, zip(header, *rows, strict=True))))
        if not needed:
            return []
        name, least_gap = needed[0], round(LEAST_GAP * em)
        needed[0] = min(name, max(LEAST_NAME * em, room // 3))
        for columns in self.dispensable:
            if sum(needed.values()) + least_gap * len(needed) > room:
                needed = {j: width for j, width in needed.items() if j not in columns}
        spare = max(room - sum(needed.values()) - least_gap * len(needed), 0)
        needed[0] += (more := min(name - needed[0], spare))
        gap = min(least_gap + (spare - more) // len(needed), round(GAP * em))
        return [needed[j] + gap if j in needed else 0 for j in range(len(header))]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Qt's tables take the key for copying before any action can."""
        if event.matches(QKeySequence.StandardKey.Copy):
            self.actions()[0].trigger()
        else:
            super().keyPressEvent(event)

    def _copy(self, form: str) -> None:
        """Cells are those selected, if any are. Markup is always of the whole table."""
        chosen: dict[int, list[str]] = {}
        for item in sorted(self.selectedItems(), key=lambda item: (item.row(), item.column())):
            write = as_cell if item.column() else as_text
            chosen.setdefault(item.row(), []).append(write(item.text()))
        is_part = (
            form == CELLS and 0 < len(self.selectedItems()) < self.rowCount() * self.columnCount()
        )
        if self._whole.header:
            text = as_cells(chosen.values()) if is_part else TABLE_FORMS[form](self._whole)
            QGuiApplication.clipboard().setText(text)

    def _build(self, header: list[str], rows: int) -> None:
        self.clear()
        self.setRowCount(rows)
        self.setColumnCount(len(header))
        for j, name in enumerate(header):
            items = [QTableWidgetItem() for _ in range(rows + 1)]
            for item in items:
                item.setTextAlignment(RIGHT if j else LEFT)
            items[0].setText(name)
            self.setHorizontalHeaderItem(j, items[0])
            for i, item in enumerate(items[1:]):
                self.setItem(i, j, item)
