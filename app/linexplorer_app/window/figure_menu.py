"""Saves views as figures, or copies them."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from linexplorer_app.state.workspace import Workspace
from linexplorer_app.window.docks import Docks
from linexplorer_app.window.session import Session


class FigureMenu(QObject):
    def __init__(
        self, window: QWidget, workspace: Workspace, session: Session, docks: Docks
    ) -> None:
        super().__init__(window)
        self.actions: list[QAction | None] = []
        """They go in the Share menu."""
