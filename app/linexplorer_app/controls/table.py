"""Shows a table of text, and copies it as spreadsheet cells, Markdown or LaTeX."""

from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QLabel, QTableWidget, QTableWidgetItem

from linexplorer.export.cells import as_cell, as_text
from linexplorer.export.markup import CELLS, TABLE_FORMS, as_cells
from linexplorer.export.tables import TextTable
from linexplorer_app.controls.basic import LEFT, RIGHT, action, explanation

COPY_KEYS = QKeySequence.StandardKey.Copy, "Ctrl+Shift+M", "Ctrl+Shift+L"
GAP, LEAST_GAP = 20, 12  # columns close up before the table has to scroll
UNLIMITED = 2**24 - 1  # the largest size that Qt gives a widget


class Headline(QLabel):
    """Figures above a table, which wrap."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setObjectName("headline")
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def present(self, text: str, steady: bool) -> None:
        """With `steady` it keeps its size if it can, which spares laying out all around it."""
        if is_steady := steady and len(text) <= len(self.text()):
            self.setFixedSize(self.size())
        self.setText(text)
        if not is_steady:
            self.setMinimumSize(1, 0)
            self.setMaximumSize(UNLIMITED, UNLIMITED)


class TableView(QTableWidget):
    """It takes its full height, to be scrolled along with what is around it."""

    MOST_ROWS, MOST_COLUMNS = 2000, 60

    def __init__(self) -> None:
        super().__init__()
        self._shown = self._whole = TextTable([], [])
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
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
                    if header[j] == "Check":  # the other tables' rows are named by the user
                        item.setToolTip(explanation(text))
        self._shown, self._whole = TextTable(header, rows), table
        if has_grown or not steady:
            self._fit(steady)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit(steady=False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit(steady=False)

    def _fit(self, steady: bool) -> None:
        header, rows = self._shown.header, self._shown.rows
        height = self.fontMetrics().height() + 7
        self.horizontalHeader().setFixedHeight(height + 2)
        self.verticalHeader().setMinimumSectionSize(height)
        self.verticalHeader().setDefaultSectionSize(height)
        self.setFixedHeight(height * (len(rows) + 1) + 12)
        # As long a text may have wider digits.
        longest = (max(each, key=len).replace("1", "0") for each in zip(header, *rows, strict=True))
        texts = [self.fontMetrics().horizontalAdvance(text) for text in longest]
        spare = (self.viewport().width() - sum(texts)) // max(len(texts), 1)
        for j, text in enumerate(texts):
            width = min(text + min(max(spare, LEAST_GAP), GAP), 15 * height)
            if width > self.columnWidth(j) or not steady:
                self.setColumnWidth(j, width)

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
            items[0].setToolTip(explanation(name))
            self.setHorizontalHeaderItem(j, items[0])
            for i, item in enumerate(items[1:]):
                self.setItem(i, j, item)
