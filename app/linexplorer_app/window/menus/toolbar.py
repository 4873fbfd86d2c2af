"""The toolbar. In a narrow window it sheds words, and then buttons that a menu also holds."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from linexplorer_app.controls.basic import menu_button

Style = Qt.ToolButtonStyle


class Toolbar(QToolBar):
    def __init__(self) -> None:
        super().__init__("Tools")
        self.setMovable(False)
        self.setIconSize(QSize(17, 17))
        self._worded: list[QToolButton] = []
        self._foldable: list[QAction] = []
        self._folded: list[QAction] = []

    def add_icons(self, *actions: QAction) -> None:
        for each in actions:
            self._add(each, Style.ToolButtonIconOnly)

    def add_tools(self, *actions: QAction) -> None:
        self._worded += [self._add(each, Style.ToolButtonTextBesideIcon) for each in actions]

    def add_foldable(self, title: str, actions: Sequence[QAction]) -> None:
        """Side by side where there is room, and otherwise as one menu."""
        for each in actions:
            button = QToolButton()
            button.setDefaultAction(each)
            self._foldable.append(self.addWidget(button))
        self._folded.append(self.add_choices(title, actions))

    def add_choices(self, title: str, actions: Sequence[QAction]) -> QAction:
        """A menu that is lit while it holds the current choice."""
        (button := menu_button(title, actions)).setCheckable(True)
        for each in actions:
            each.toggled.connect(lambda: button.setChecked(any(a.isChecked() for a in actions)))
        return self.addWidget(button)

    def add_gap(self) -> None:
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for has_words, is_folded in ((True, False), (False, False), (True, True), (False, True)):
            for button in self._worded:
                style = Style.ToolButtonTextBesideIcon if has_words else Style.ToolButtonIconOnly
                button.setToolButtonStyle(style)
            for each in (*self._foldable, *self._folded):
                each.setVisible((each in self._folded) == is_folded)
            if self.sizeHint().width() <= self.width():
                break
        super().resizeEvent(event)

    def _add(self, action: QAction, style: Style) -> QToolButton:
        self.addAction(action)
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setToolButtonStyle(style)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return button
