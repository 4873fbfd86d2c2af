"""A line of text across the window, with buttons to answer it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QDialog,
    QFrame,
    QHBoxLayout,
    QPlainTextEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from linexplorer_app.controls.basic import action, button, label, tool_button

Answers = Sequence[tuple[str, Callable[[], object]]]


class Notice(QFrame):
    dismissed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.hide()
        self.message = label(wrap=True)
        self.answers: list[QPushButton] = []
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(12, 4, 4, 4)
        self._row.addWidget(self.message, 1)
        self._row.addWidget(tool_button(action(self, "Dismiss", self.dismissed.emit, "x")))
        self.dismissed.connect(self.hide)

    def say(self, text: str, answers: Answers = ()) -> None:
        """With no text, it goes away."""
        for old in self.answers:
            old.hide()
            old.deleteLater()
        self.answers = [button(words, answer) for words, answer in answers]
        for place, answer in enumerate(self.answers, 1):
            self._row.insertWidget(place, answer)
            answer.show()  # now, so that it counts when the text is wrapped
        self.message.setText(text if len(text) < 500 else text[:500] + "…")
        self.setVisible(bool(text))


def show_text(parent: QWidget, title: str, text: str) -> None:
    """For what is too long for a line."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.resize(640, 400)
    QVBoxLayout(dialog).addWidget(page := QPlainTextEdit(text, readOnly=True))
    page.setAccessibleName(title)
    dialog.finished.connect(dialog.deleteLater)
    dialog.show()
