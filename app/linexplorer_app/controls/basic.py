"""Small controls in the program's style. Text in them is never read as markup."""

import html
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence, QScreen, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QMenu,
    QPushButton,
    QStyledItemDelegate,
    QToolButton,
    QWidget,
)

from linexplorer.errors import AmbiguousInput, InputError
from linexplorer.export.glossary import explain
from linexplorer.model.expression import FormulaError
from linexplorer_app.controls.icons import phosphor
from linexplorer_app.theme import Theme

W = TypeVar("W", bound=QWidget)
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def configured(widget: W, **properties: object) -> W:
    """Sets Qt properties by name. (Constructors do too, but their type stubs know only some.)"""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def screen_of(window: QWidget) -> QScreen:
    """`QWidget.screen` would make PySide tie the screen's life to that window's."""
    there = QGuiApplication.screenAt(window.geometry().center()) if window.isVisible() else None
    return there or QGuiApplication.primaryScreen()


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """`role` picks a look from the style sheet."""
    result = configured(
        QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap), objectName=role
    )
    if wrap:
        result.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        result.setMinimumWidth(1)  # a long name must not widen its panel
    return result


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def explanation(text: str) -> str:
    """A tooltip on the statistics that the text names."""
    return "".join(f"<p>{html.escape(sentence)}</p>" for sentence in explain(text))


def reason_of(error: InputError) -> str:
    """Without what only suits a terminal: a pointer to the spot, or the names of options."""
    if isinstance(error, AmbiguousInput):
        return error.question.text
    return error.reason if isinstance(error, FormulaError) else str(error)


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


def button(text: str, clicked: Callable[[], object]) -> QPushButton:
    result = QPushButton(menu_text(text), autoDefault=False)
    result.clicked.connect(lambda: clicked())
    return result


def action(
    parent: QObject,
    text: str,
    triggered: Callable[[], object],
    icon: str = "",
    keys: Sequence[Any] = (),
    checked: bool | None = None,
    tip: str = "",
) -> QAction:
    """`icon` is the name of a Phosphor icon. With `checked`, it is a switch."""
    result = QAction(text, parent, checkable=checked is not None, iconVisibleInMenu=False)
    result.setChecked(bool(checked))
    result.setProperty("glyph", icon)
    result.setShortcuts([QKeySequence(key) for key in keys])
    shortcut = result.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    result.setToolTip((tip or result.iconText()) + (f" ({shortcut})" if shortcut else ""))
    result.triggered.connect(lambda: triggered())
    return result


def colour_icons(root: QObject, theme: Theme) -> None:
    for each in root.findChildren(QAction):
        if glyph := each.property("glyph"):
            each.setIcon(phosphor(glyph, theme))


def tool_button(default: QAction) -> QToolButton:
    result = configured(QToolButton(), focusPolicy=Qt.FocusPolicy.TabFocus, iconSize=QSize(16, 16))
    result.setDefaultAction(default)
    return result


def menu_button(text: str, actions: Sequence[QAction | None] = ()) -> QToolButton:
    """None among the actions is a separator."""
    result = configured(
        QToolButton(), text=text, objectName="menu", focusPolicy=Qt.FocusPolicy.TabFocus
    )
    result.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    result.setMenu(fill_menu(QMenu(result), actions))
    # The menu swallows the event that would tell the button that the mouse has left.
    result.menu().aboutToHide.connect(
        lambda: result.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
    )
    return result


def fill_menu(menu: QMenu, actions: Sequence[QAction | None]) -> QMenu:
    for each in actions:
        menu.addAction(each) if each else menu.addSeparator()
    return menu


def row(*widgets: QWidget, stretch: int | None = None) -> QBoxLayout:
    """Widgets side by side; the one at `stretch` takes the spare room."""
    layout = QHBoxLayout()
    layout.setSpacing(6)
    for place, widget in enumerate(widgets):
        layout.addWidget(widget, int(place == stretch))
    return layout


class Choice(QComboBox):
    """A drop-down that tells only of what the user chooses."""

    def __init__(self, name: str, chosen: Callable[[str], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMinimumWidth(48)
        self.setMaximumWidth(210)
        self.setMaxVisibleItems(20)
        self.setItemDelegate(QStyledItemDelegate(self))  # Qt would leak its own at each restyling
        self.options: list[str] = []
        self._chosen = chosen
        self.textActivated.connect(chosen)

    def allow_typing(self) -> None:
        self.setEditable(True)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setCompleter(None)  # type: ignore[arg-type]
        if field := self.lineEdit():
            field.returnPressed.connect(lambda: self._chosen(self.currentText()))

    def offer(self, options: Sequence[str], current: str) -> None:
        """What is current is added if it is not among the options."""
        options = list(dict.fromkeys([*options, current]))
        if options != self.options:
            self.options = options
            self.clear()
            self.addItems(options)
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 500))
        self.setCurrentIndex(options.index(current))
        self.setEditText(current)

    def pick(self, options: Sequence[str]) -> str:
        """Offers them, and keeps to what is chosen if it is among them, or else takes the first."""
        chosen = self.currentText() if self.currentText() in options else options[0]
        self.offer(options, chosen)
        return chosen

    def choose(self, option: str) -> None:
        """As if the user had."""
        if option in self.options:
            self.offer(self.options, option)
            self._chosen(option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not change the model


class Form(QFormLayout):
    """Labelled rows that line up across the side panel."""

    LABEL_WIDTH = 72

    def __init__(self, parent: QWidget, heading: str = "") -> None:
        super().__init__(parent, horizontalSpacing=6, verticalSpacing=4)
        self.setContentsMargins(0, 0, 0, 0)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        if heading:
            self.addRow(label(heading.upper(), "heading"))

    def add(self, name: str, field: QWidget | QBoxLayout) -> QLabel:
        title = label(name, "name")
        title.setFixedWidth(self.LABEL_WIDTH)
        self.addRow(title, field)
        return title
