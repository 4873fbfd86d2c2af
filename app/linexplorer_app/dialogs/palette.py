"""Every command in one list, found by typing."""

from collections.abc import Iterable, Iterator
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QLineEdit,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)
from shiboken6 import isValid

from linexplorer_app.controls.basic import RIGHT, Choice, action, configured, label, menu_text

BROWSING = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown
MOST_OPTIONS = 40


def commands_in(actions: Iterable[QAction], where: str = "") -> Iterator[tuple[str, QAction]]:
    """Each with the menus that lead to it."""
    for each in actions:
        if isinstance(menu := each.menu(), QMenu):
            yield from commands_in(menu.actions(), f"{where} › {each.iconText()}".strip(" ›"))
        elif each.isVisible() and not each.isSeparator():
            yield where, each


class Palette(QDialog):
    """`choices` are drop-downs, each with where it is. Their options count as commands."""

    def __init__(
        self,
        parent: QWidget,
        commands: Iterable[tuple[str, QAction]],
        choices: Iterable[tuple[str, Choice]],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Commands")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(700, 440)
        self._commands = list(commands)
        for where, choice in choices:
            self._add_options(f"{where} › {choice.accessibleName()}", choice)
        self.nothing = label("No command has those words.", "aside")
        self.search = configured(
            QLineEdit(placeholderText="Type to find a command"), accessibleName="Find a command"
        )
        self.list = configured(
            QTreeWidget(columnCount=3),
            accessibleName="Commands",
            headerHidden=True,
            rootIsDecorated=False,
        )
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.setFocusProxy(self.search)
        self.list.itemClicked.connect(self._run)
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(self._run)
        self.search.installEventFilter(self)
        column = QVBoxLayout(self)
        column.addWidget(self.search)
        column.addWidget(self.nothing)
        column.addWidget(self.list)
        self._find("")
        self.open()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_press = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if isinstance(event, QKeyEvent) and is_press and event.key() in BROWSING:
            self.list.keyPressEvent(event)
            return True
        return False

    def _add_options(self, where: str, choice: Choice) -> None:
        for option in choice.options[:MOST_OPTIONS] if choice.isVisible() else ():
            is_chosen = option == choice.currentText()
            each = action(
                choice, menu_text(option), partial(choice.choose, option), checked=is_chosen
            )
            each.setIconText(option)
            self.destroyed.connect(each.deleteLater)
            self._commands.append((where, each))

    def _find(self, typed: str) -> None:
        words = typed.casefold().split()

        def holds(*texts: str) -> bool:
            return all(word in " ".join(texts).casefold() for word in words)

        def rank(where: str, each: QAction) -> tuple[bool, ...]:
            """First the usable, the so named, true commands, those that begin so, the unnested."""
            begins = each.iconText().casefold().startswith(" ".join(words))
            is_named, is_option = holds(each.iconText()), isinstance(each.parent(), Choice)
            return not each.isEnabled(), not is_named, is_option, not begins, "›" in where

        alive = (c for c in self._commands if isValid(c[1]))  # a scene takes its views with it
        found = [c for c in alive if holds(c[0], c[1].iconText(), c[1].toolTip())]
        self._found = sorted(found, key=lambda command: rank(*command))
        self.nothing.setVisible(not found)
        self.list.clear()
        for where, each in self._found:
            keys = each.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            item = QTreeWidgetItem(
                self.list, [each.iconText() + "  ✓" * each.isChecked(), where, keys]
            )
            item.setForeground(1, self.palette().placeholderText())
            item.setTextAlignment(2, RIGHT)
            item.setDisabled(not each.isEnabled())
        self.list.setCurrentIndex(self.list.model().index(0, 0))

    def _run(self) -> None:
        chosen = self._found[max(self.list.currentIndex().row(), 0)][1] if self._found else None
        if chosen and isValid(chosen) and chosen.isEnabled():
            self.accept()
            chosen.trigger()
