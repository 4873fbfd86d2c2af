"""Asks whether to save what would otherwise be lost."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

Answer = QMessageBox.StandardButton


def ask_to_save(
    window: QWidget, question: str, save: Callable[[], object], discard: Callable[[], object]
) -> None:
    """It does not block the caller, and takes the place of an earlier question."""

    def answered(answer: int) -> None:
        if answer == Answer.Save.value:
            save()
        elif answer == Answer.Discard.value:
            discard()

    for earlier in window.findChildren(QMessageBox, "unsaved"):
        if earlier.isVisible():
            earlier.reject()
    box = QMessageBox(window)
    box.setObjectName("unsaved")
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle("Unsaved work")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    box.setInformativeText("If you discard it, it is lost.")
    box.setStandardButtons(Answer.Save | Answer.Discard | Answer.Cancel)
    box.setDefaultButton(Answer.Save)
    box.finished.connect(answered)
    box.open()
