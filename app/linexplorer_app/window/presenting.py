"""Full screen with large type, for a projector."""

from functools import partial

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton, QWidget

from linexplorer_app.controls.basic import action, row, screen_of, tool_button
from linexplorer_app.controls.notice import Notice
from linexplorer_app.panels.sidebar import Sidebar
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.window.docks import Docks

SLIDE = QSize(720, 540)  # about what is shown, magnified to fill the screen
ZOOMS = 1.0, 4.0
LEAST_SCREEN = QSize(1024, 768)  # where the toolbar and the side panel just fit as they are
VIEW_TYPE = """
#view QWidget, QMenu {{ font-size: {controls}px; }}
#titlebar QToolButton, #titlebar QComboBox {{ font-size: {fixed}px; }}
#view QToolButton {{ padding: 3px; }}
#view QTableView, #view QHeaderView, #view #notes, #view #sentence, #title {{
  font-size: {reading}px;
}}
"""
FRAME_TYPE = """
QWidget, #formula {{ font-size: {fixed}px; }}
#source {{ font-size: {source}px; }}
#heading {{ font-size: {heading}px; }}
QListWidget::item {{ height: {line}px; }}
QMenu, QComboBox QAbstractItemView {{ font-size: {controls}px; }}
"""


def zoom_for(screen: QSize) -> float:
    """In halves, which keep lines sharp."""
    fitting = min(screen.width() / SLIDE.width(), screen.height() / SLIDE.height())
    return min(max(round(2 * fitting) / 2, 1.5), ZOOMS[1])


class Presenting(QObject):
    def __init__(
        self, window: QMainWindow, workspace: Workspace, docks: Docks, sidebar: Sidebar
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._docks = window, workspace, docks
        self._sidebar, self._zoom, self._fixed = sidebar, 1.0, 12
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
        if not has_panel:
            self._show_side_panel()
        self._corner.setVisible(self.present.isChecked())
        self._workspace.set(zoom=zoom)
        self._workspace.flush()
        window.setWindowState(state)
        self._workspace.agenda.add(self._show_side_panel)  # once its type has its size

    def _show_side_panel(self) -> None:
        self._size_side_panel()
        if self._sidebar.isAncestorOf(self._window.focusWidget() or self._window):
            self._docks.setFocus()  # or it would fall to some button, which a clicker would press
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
            self._zoom = snapshot.zoom
            self._size_type()

    def _size_type(self) -> None:
        """Controls grow half as much as what is read: they take room from the plots.

        What is always on screen grows only as far as the screen is larger than the least.
        """
        zoom = self._zoom
        controls, screen = round(6 + 6 * zoom), screen_of(self._window).size()
        room = min(screen.width() / LEAST_SCREEN.width(), screen.height() / LEAST_SCREEN.height())
        self._fixed = min(max(int(12 * room), 12), controls)
        style = VIEW_TYPE.format(fixed=self._fixed, controls=controls, reading=round(11 * zoom))
        self._docks.stock.restyle(partial(self._docks.setStyleSheet, style if zoom > 1 else ""))
        self._workspace.agenda.add(partial(self._size_bars, controls), self._size_side_panel)

    def _size_bars(self, controls: int) -> None:
        window = self._window
        menus = window.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly)
        for widget in (window.menuBar(), window.statusBar(), *menus, *window.findChildren(Notice)):
            widget.setStyleSheet(self._frame_style(min(controls, self._fixed + 3), controls))
        for bar in window.findChildren(QToolBar):
            bar.setStyleSheet(self._frame_style(self._fixed, controls))
            bar.setIconSize(QSize(17, 17) * self._fixed / 12)

    def _size_side_panel(self) -> None:
        """Only while it is shown, since that takes time."""
        style = self._frame_style(self._fixed, round(6 + 6 * self._zoom))
        if self.side_panel.isChecked() and style != self._sidebar.styleSheet():
            self._sidebar.setStyleSheet(style)
            self._sidebar.magnify(self._fixed / 12)

    def _frame_style(self, size: int, controls: int) -> str:
        sizes = {"source": size + 3, "heading": size - 2, "line": size + 10, "controls": controls}
        return FRAME_TYPE.format(fixed=size, **sizes) if self._zoom > 1 else ""

    def _follow_docks(self) -> None:
        self.maximise.setChecked(self._docks.maximised is not None)
