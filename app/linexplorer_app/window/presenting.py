"""Full screen with large type, for a projector."""

from functools import partial

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QToolButton, QWidget

from linexplorer_app.controls.basic import action, row, screen_of, tool_button
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.window.docks import Docks

SLIDE = QSize(720, 540)  # about what is shown, magnified to fill the screen
ZOOMS = 1.0, 4.0
LARGE_TYPE = """
#view QWidget {{ font-size: {controls}px; }}
#view QToolButton {{ padding: 3px; }}
#view QTableView, #view QHeaderView, #view #headline, #view #notes, #view #sentence, #title {{
  font-size: {reading}px;
}}
"""


def zoom_for(screen: QSize) -> float:
    """In halves, which keep lines sharp."""
    fitting = min(screen.width() / SLIDE.width(), screen.height() / SLIDE.height())
    return min(max(round(2 * fitting) / 2, 1.5), ZOOMS[1])


class Presenting(QObject):
    def __init__(
        self, window: QMainWindow, workspace: Workspace, docks: Docks, sidebar: QWidget
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._docks = window, workspace, docks
        self._sidebar, self._zoom = sidebar, 1.0
        self._before = window.windowState(), True, 1.0
        """The state of the window, whether the side panel was shown, and the zoom."""
        self.present = action(self, "P&resent", self._switch, keys=["F5"], checked=False)
        self.leave = action(
            self, "Leave", self.present.trigger, keys=["Esc"], tip="Stop presenting"
        )
        self.side_panel = action(
            self, "Side &panel", self._show_side_panel, keys=["F9"], checked=True
        )
        self.maximise = action(
            self, "Ma&ximise the view", self._maximise, keys=["F11"], checked=False
        )
        self.larger = action(
            self, "&Larger", partial(self._magnify, 0.25), keys=["Ctrl++", "Ctrl+="]
        )
        self.smaller = action(self, "&Smaller", partial(self._magnify, -0.25), keys=["Ctrl+-"])
        self.actions: list[QAction | None] = [
            self.present,
            self.maximise,
            self.larger,
            self.smaller,
        ]
        """They go in the View menu."""
        self._corner = QWidget(visible=False)
        self._corner.setLayout(buttons := row(*map(tool_button, (self.side_panel, self.leave))))
        buttons.setContentsMargins(0, 0, 6, 0)
        for button in self._corner.findChildren(QToolButton):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # or a clicker's keys would press it
        window.menuBar().setCornerWidget(self._corner)
        window.addAction(self.leave)
        workspace.changed.connect(self._follow)
        docks.rearranged.connect(self._follow_docks)

    def _switch(self) -> None:
        window = self._window
        if self.present.isChecked():
            self._before = window.windowState(), self.side_panel.isChecked(), self._zoom
            state = window.windowState() | Qt.WindowState.WindowFullScreen
            has_panel, zoom = False, zoom_for(screen_of(window).size())
        else:
            state, has_panel, zoom = self._before
        self.side_panel.setChecked(has_panel)
        self._show_side_panel()
        self._corner.setVisible(self.present.isChecked())
        self._workspace.set(zoom=zoom)
        self._workspace.flush()
        window.setWindowState(state)

    def _show_side_panel(self) -> None:
        self._sidebar.setVisible(self.side_panel.isChecked())

    def _maximise(self) -> None:
        if view := self._docks.current:
            self._docks.toggle_size(view.name)
        self._follow_docks()

    def _magnify(self, step: float) -> None:
        zoom = self._workspace.snapshot.zoom + step
        self._workspace.set(zoom=min(max(zoom, ZOOMS[0]), ZOOMS[1]))

    def _follow(self, snapshot: Snapshot) -> None:
        self.leave.setEnabled(self.present.isChecked() and not snapshot.is_moving)  # Esc cancels
        if snapshot.zoom != self._zoom:
            self._zoom = zoom = snapshot.zoom
            # Controls grow half as much: they are for the speaker, and take room from the plots.
            sizes = {"reading": round(11 * zoom), "controls": round(6 + 6 * zoom)}
            self._docks.setStyleSheet(LARGE_TYPE.format(**sizes) if zoom > 1 else "")

    def _follow_docks(self) -> None:
        self.maximise.setChecked(self._docks.maximised is not None)
