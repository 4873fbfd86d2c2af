"""Full screen with large type, for a projector."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QWidget

from linexplorer_app.state.workspace import Workspace
from linexplorer_app.window.docks import Docks


class Presenting(QObject):
    def __init__(
        self, window: QMainWindow, workspace: Workspace, docks: Docks, sidebar: QWidget
    ) -> None:
        super().__init__(window)
        self.actions: list[QAction | None] = []
        """They go in the View menu."""
