"""Shows a table of text, and copies it as spreadsheet cells."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from linexplorer.export.cells import as_cell
from linexplorer.export.tables import TextTable
from linexplorer_app.controls.basic import LEFT, RIGHT

ROW_HEIGHT = 22


class TableView(QTableWidget):
    """It takes its full height, to be scrolled along with what is around it."""

    MOST_ROWS, MOST_COLUMNS = 2000, 60

    def __init__(self) -> None:
        super().__init__()
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setFixedHeight(ROW_HEIGHT + 2)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._shown = TextTable([], [])

    def present(self, table: TextTable, steady: bool = False) -> None:
        """With `steady`, columns only ever widen, so that changing numbers do not shake them."""
        header = list(table.header[: self.MOST_COLUMNS])
        rows = [row[: len(header)] for row in table.rows[: self.MOST_ROWS]]
        old = self._shown.rows
        if header != self._shown.header or len(rows) != len(old):
            self._build(header, len(rows))
            old, steady = [[""] * len(header)] * len(rows), False
        for i, (row, old_row) in enumerate(zip(rows, old, strict=True)):
            for j, (text, old_text) in enumerate(zip(row, old_row, strict=True)):
                if text != old_text and (item := self.item(i, j)):
                    item.setText(text)
        self._shown = TextTable(header, rows)
        self.setFixedHeight(ROW_HEIGHT * (len(rows) + 1) + 12)
        for j, column in enumerate(zip(header, *rows, strict=True)):
            width = min(self.fontMetrics().horizontalAdvance(max(column, key=len)) + 20, 320)
            if width > self.columnWidth(j) or not steady:
                self.setColumnWidth(j, width)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        chosen: dict[int, list[str]] = {}
        for item in sorted(self.selectedItems(), key=lambda item: (item.row(), item.column())):
            chosen.setdefault(item.row(), []).append(as_cell(item.text()))
        QGuiApplication.clipboard().setText("\n".join(map("\t".join, chosen.values())))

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
