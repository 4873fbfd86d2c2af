"""A field for a formula: it wraps, grows with its text, and can point at a mistake."""

import re

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

MOST_LINES = 5


class FormulaField(QPlainTextEdit):
    entered = Signal(str)
    abandoned = Signal()

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setObjectName("formula")
        self.setAccessibleName("Formula")
        self.setToolTip("The model in R's notation. Enter applies it.")
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.document().setDocumentMargin(1)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._fullest = ""
        self.textChanged.connect(self._fit_height)

    @property
    def is_edited(self) -> bool:
        return self.document().isModified()

    def keep_room_for(self, formula: str) -> None:
        """So that it need not grow, and push what is below it from under the mouse."""
        self._fullest = formula
        self._fit_height()

    def present(self, formula: str) -> None:
        if formula != self.toPlainText():
            self.setPlainText(formula)
            self.moveCursor(QTextCursor.MoveOperation.End)
            self.verticalScrollBar().setValue(0)
        self.document().setModified(False)

    def point_at(self, formula: str, position: int) -> None:
        """Shows the faulty text with the word at `position` selected, ready to be typed over."""
        self.present(formula)
        self.document().setModified(True)
        word = re.match(r"`[^`]*`|[\w.]+|.?", formula[position:])
        cursor = self.textCursor()
        for end, mode in (
            (position, QTextCursor.MoveMode.MoveAnchor),
            (position + (word.end() if word else 0), QTextCursor.MoveMode.KeepAnchor),
        ):
            cursor.setPosition(len(formula[:end].encode("utf-16-le")) // 2, mode)  # as Qt counts
        self.setTextCursor(cursor)

    def event(self, event: QEvent) -> bool:
        """With nothing typed to take back, Undo and Redo are the window's."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_history = event.matches(QKeySequence.StandardKey.Undo) or event.matches(
                QKeySequence.StandardKey.Redo
            )
            if is_history and not self.is_edited:
                event.ignore()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit(self.toPlainText())
        elif event.key() == Qt.Key.Key_Escape:
            self.abandoned.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """What was typed is tried, lest the field go on showing a model that is not in force."""
        super().focusOutEvent(event)
        if self.is_edited and event.reason() in (
            Qt.FocusReason.MouseFocusReason,
            Qt.FocusReason.TabFocusReason,
        ):
            self.entered.emit(self.toPlainText())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def _fit_height(self) -> None:
        layout, block, lines = self.document().documentLayout(), self.document().begin(), 0
        while block.isValid() and lines < MOST_LINES:
            layout.blockBoundingRect(block)  # which lays it out
            lines, block = lines + block.lineCount(), block.next()
        metrics, room = self.fontMetrics(), self.viewport().rect().adjusted(1, 0, -1, 0)
        fullest = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, self._fullest)
        lines = max(lines, round(fullest.height() / metrics.lineSpacing()))
        self.setFixedHeight(min(lines, MOST_LINES) * (metrics.lineSpacing() + 1) + 14)
