"""Asks for a few lines of text, and stays open until they can be used."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from linexplorer.errors import InputError
from linexplorer_app.controls.basic import label, reason_of

Button = QDialogButtonBox.StandardButton


class Prompt(QDialog):
    """`use` gets the texts in the order of `fields`, and raises `InputError` to refuse them.

    If it returns False it is still at work, and will call `accept` or `refuse` itself.
    """

    def __init__(
        self,
        parent: QWidget,
        title: str,
        fields: Mapping[str, str],
        use: Callable[..., object],
        hint: str = "",
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(440)
        self._use = use
        self.fields = [QLineEdit(text) for text in fields.values()]
        self.problem = label(hint, "aside", wrap=True)
        form = self._form = QFormLayout(self)
        for name, field in zip(fields, self.fields, strict=True):
            form.addRow(name, field)
        form.addRow(self.problem)
        form.addRow(buttons := QDialogButtonBox(Button.Ok | Button.Cancel, self))
        buttons.accepted.connect(self._try)
        buttons.rejected.connect(self.reject)
        self.fields[0].selectAll()
        self.problem.setVisible(bool(hint))
        self._fit_height()
        self.open()

    def refuse(self, error: InputError) -> None:
        self.problem.setText(reason_of(error))
        self.problem.setObjectName("problem")
        self.problem.setStyleSheet("")  # so that it takes its new look
        self.style().polish(self.problem)
        self.problem.show()
        self._fit_height()

    def _try(self) -> None:
        try:
            if self._use(*(field.text() for field in self.fields)) is not False:
                self.accept()
        except InputError as error:
            self.refuse(error)

    def _fit_height(self) -> None:
        """A window does not grow by itself for text that wraps."""
        width = self.width() if self.isVisible() else self.minimumWidth()
        self._form.activate()
        height = self.heightForWidth(width)
        self.resize(width, height if height > 0 else self.sizeHint().height())
