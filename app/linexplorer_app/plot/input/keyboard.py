"""Does by keys all that the mouse does in a plot."""

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent

from linexplorer.arrays import NO_ROWS, Vector, union
from linexplorer_app.plot.canvas import Canvas
from linexplorer_app.plot.input.gestures import Gesture, Keys, MoveHandle, MovePoints, Navigate
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.space.handle import Handle
from linexplorer_app.state import commands
from linexplorer_app.state.snapshot import Tool
from linexplorer_app.state.workspace import Workspace

Key = Qt.Key
NUDGE = 2  # pixels, and ten times that with Shift
MOST_SKIPPED = 2000
ARROWS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}
STEPS: dict[int, int] = {Key.Key_Period: 1, Key.Key_Comma: -1}
EXTENDING_STEPS: dict[int, int] = {Key.Key_Greater: 1, Key.Key_Less: -1}
ZOOMS: dict[int, float] = {Key.Key_Plus: 1.25, Key.Key_Equal: 1.25, Key.Key_Minus: 0.8}


class Keyboard(QObject):
    """Arrows move the handle that H has reached, or else the selection; with Ctrl, the view."""

    reached = Signal()

    def __init__(self, canvas: Canvas, workspace: Workspace) -> None:
        super().__init__(canvas)
        self.gesture: Gesture | None = None
        self.preferred: Panel | None = None
        self._canvas, self._workspace = canvas, workspace
        self._handle: tuple[Panel, str] | None = None
        self._nudged, self._row = np.zeros(2), -1

    @property
    def handle(self) -> Handle | None:
        panel, name = self._handle or (None, "")
        handles = panel.handles() if panel and panel in self._canvas.panels else ()
        return next((handle for handle in handles if handle.name == name), None)

    def press(self, event: QKeyEvent) -> bool:
        """Whether the key meant something."""
        key, is_shifted = event.key(), bool(event.modifiers() & Keys.ShiftModifier)
        if not self._canvas.panels:
            return False
        if key in ARROWS:
            if not (self.gesture or self._begin_nudge(event.modifiers())):
                return False
            self._nudge(
                np.array(ARROWS[key]) * NUDGE * (10 if is_shifted else 1), event.modifiers()
            )
        elif key == Key.Key_Escape:
            return self._escape()
        elif self.gesture:
            return True
        elif key in STEPS or key in EXTENDING_STEPS:
            self._step((STEPS | EXTENDING_STEPS)[key], key in EXTENDING_STEPS)
        elif key == Key.Key_H:
            self._reach(-1 if is_shifted else 1)
        elif key in (Key.Key_Return, Key.Key_Enter):
            self._enter()
        elif key in ZOOMS:
            self._panel.frame.zoom(ZOOMS[key], np.array(self._panel.frame.area.center().toTuple()))
            self._canvas.stir(self._panel)
        else:
            return False
        self._canvas.refresh()
        return True

    def release(self, event: QKeyEvent) -> bool:
        """Holding an arrow key down is one gesture, and so one undo step."""
        was_nudging = self.gesture is not None
        if event.key() in ARROWS and not event.isAutoRepeat():
            self.end(keep=True)
        return was_nudging

    def end(self, keep: bool) -> None:
        gesture, self.gesture = self.gesture, None
        if gesture:
            gesture.finish() if keep else gesture.cancel()
            self._canvas.refresh()

    def let_go(self) -> None:
        self._handle = None

    @property
    def _panel(self) -> Panel:
        panels = self._canvas.panels
        if self.preferred and self.preferred in panels:
            return self.preferred
        return next((panel for panel in panels if panel.has_points), panels[0])

    def _escape(self) -> bool:
        if self.gesture:
            self.end(keep=False)
        elif self._handle:
            self.let_go()
            self._canvas.refresh()
        elif len(self._workspace.snapshot.selection):
            self._workspace.set(selection=NO_ROWS)
        else:
            return False
        return True

    def _begin_nudge(self, keys: Keys) -> bool:
        workspace, start, plain = self._workspace, np.zeros(2), Keys.NoModifier
        workspace.flush()
        self._nudged = np.zeros(2)
        if (handle := self.handle) and handle.drag:
            self.gesture = MoveHandle(workspace, self._panel, start, plain, handle)
        elif len(workspace.snapshot.selection) and self._panel.has_points:
            self.gesture = MovePoints(workspace, self._panel, start, plain)
        elif keys & Keys.ControlModifier:
            self.gesture = Navigate(workspace, self._panel, start, plain)
        return self.gesture is not None

    def _nudge(self, step: Vector, keys: Keys) -> None:
        assert self.gesture
        self._nudged = self._nudged + step * (-4 if isinstance(self.gesture, Navigate) else 1)
        # In three dimensions, left and right have no meaning but along the floor.
        is_sideways = self._nudged[0] and not self._nudged[1]
        keys = Keys.ControlModifier if is_sideways else keys & ~Keys.ShiftModifier
        self.gesture.move(self._nudged, keys)

    def _step(self, step: int, is_extending: bool) -> None:
        """To the next row of the table that this plot shows."""
        self._workspace.flush()
        snapshot = self._workspace.snapshot
        selection, count = snapshot.selection, len(snapshot.study.table)
        if self._row not in selection:
            self._row = int(selection[0]) if len(selection) else min(-step, 0)
        rows = ((self._row + step * k) % count for k in range(1, min(count, MOST_SKIPPED) + 1))
        row = next((r for r in rows if self._panel.position_of(r) is not None), None)
        if row is not None:
            self._row, self._handle = row, None
            chosen = union(selection if is_extending else NO_ROWS, np.array([row]))
            self._workspace.set(selection=chosen, hover=row)

    def _reach(self, step: int) -> None:
        every = [
            (panel, handle.name) for panel in self._canvas.panels for handle in panel.handles()
        ]
        if not every:
            return
        place = every.index(self._handle) if self._handle in every else min(-step, 0)
        self._handle = self.preferred, name = every[(place + step) % len(every)]
        for panel in self._canvas.panels:
            panel.active_handle = name if panel is self.preferred else None
        self._workspace.remarked.emit(name)
        self.reached.emit()

    def _enter(self) -> None:
        if (handle := self.handle) and handle.click:
            handle.click()
        elif self._workspace.snapshot.tool is Tool.ADD:
            centre = np.array(self._panel.frame.area.center().toTuple())
            commands.add_point(self._workspace, self._panel.new_row(centre))
