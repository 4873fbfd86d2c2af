"""What a press, its moves and its release do. A gesture only writes to the workspace or a frame."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from linexplorer.arrays import NO_ROWS, Matrix, Vector, union, without
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke
from linexplorer_app.plot.input.regions import enclosed
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.space.handle import Handle, nearest
from linexplorer_app.state import commands
from linexplorer_app.state.snapshot import Tool
from linexplorer_app.state.workspace import Workspace

Keys = Qt.KeyboardModifier
EXTENDING = Keys.ShiftModifier | Keys.ControlModifier


class Gesture:
    def __init__(
        self, workspace: Workspace, panel: Panel, start: Vector, keys: Keys, row: int | None = None
    ) -> None:
        self.workspace, self.panel, self.start, self.keys = workspace, panel, start, keys
        self.row = row
        """The row that was pressed, if any."""
        self.has_moved = False

    def move(self, at: Vector, keys: Keys) -> None: ...

    def finish(self) -> None: ...

    def cancel(self) -> None: ...

    def click(self) -> None:
        """A press and release in one place. It never moves a point."""
        snapshot = self.workspace.snapshot
        if snapshot.tool is Tool.ADD:
            if self.panel.frame.area.contains(*self.start):
                commands.add_point(self.workspace, self.panel.new_row(self.start))
            return
        rows = NO_ROWS if self.row is None else np.array([self.row])
        if self.keys & EXTENDING:
            rows = (without if self.is_on_selection else union)(snapshot.selection, rows)
        self.workspace.set(selection=rows)

    def paint(self, sketch: Sketch) -> None: ...

    @property
    def is_on_selection(self) -> bool:
        return self.row is not None and self.row in self.workspace.snapshot.selection


class MovePoints(Gesture):
    """Drags the row that was pressed, and with it the selection if it is part of that."""

    _is_allowed: bool | None = None

    def move(self, at: Vector, keys: Keys) -> None:
        if self._is_allowed is None:
            self._is_allowed = commands.can_edit(self.workspace)
            if self.row is not None and not self.is_on_selection:
                self.workspace.set(selection=np.array([self.row]))
        move = self.panel.move(self.panel.frame.shift(at - self.start, keys))
        if self._is_allowed and move:
            self.panel.is_dragged_in = True
            self.workspace.drag(move)

    def finish(self) -> None:
        self.workspace.drop()

    def cancel(self) -> None:
        if self._is_allowed:
            self.workspace.cancel()


class MoveHandle(Gesture):
    _has_begun = False

    def __init__(
        self, workspace: Workspace, panel: Panel, start: Vector, keys: Keys, handle: Handle
    ) -> None:
        super().__init__(workspace, panel, start, keys)
        self.handle = handle

    def move(self, at: Vector, keys: Keys) -> None:
        if self.handle.drag:
            if not self._has_begun:
                self._has_begun = True
                self.workspace.begin_slide()
            self.handle.drag(self.handle.at + at - self.start, keys)

    def finish(self) -> None:
        if self.handle.drag:
            self._end(keep=True)
        else:
            self.click()

    def cancel(self) -> None:
        self._end(keep=False)

    def click(self) -> None:
        if self.handle.click:
            self.handle.click()

    def _end(self, keep: bool) -> None:
        if self._has_begun:
            if self.handle.drop:
                self.handle.drop(keep)
            self.workspace.end_slide(keep)


class Navigate(Gesture):
    """Pans a flat plot, and orbits a solid one."""

    is_panning = False
    _done: Vector | float = 0.0

    def move(self, at: Vector, keys: Keys) -> None:
        self.panel.is_navigating = True
        self.panel.frame.navigate(at - self.start - self._done, self.is_panning)
        self._done = at - self.start

    def finish(self) -> None:
        self.panel.is_navigating = False

    def cancel(self) -> None:
        self.move(self.start, self.keys)
        self.finish()


class Pan(Navigate):
    is_panning = True

    def click(self) -> None: ...


class Enclose(Gesture):
    """Selects by rectangle or lasso."""

    _outline: Matrix | None = None

    def move(self, at: Vector, keys: Keys) -> None:
        if self.workspace.snapshot.tool is Tool.LASSO:
            self._outline = np.column_stack(
                [self.start if self._outline is None else self._outline, at]
            )
        else:
            (left, top), (right, bottom) = self.start, at
            self._outline = np.array([[left, right, right, left], [top, top, bottom, bottom]])

    def finish(self) -> None:
        if self._outline is not None:
            area = self.panel.frame.area
            visible = self._outline.clip(
                [[area.left()], [area.top()]], [[area.right()], [area.bottom()]]
            )
            rows = self.panel.rows_where(partial(enclosed, visible))
            kept = self.workspace.snapshot.selection if self.keys & EXTENDING else NO_ROWS
            self.workspace.set(selection=union(rows, kept))

    def paint(self, sketch: Sketch) -> None:
        if self._outline is not None:
            sketch.area(self._outline, sketch.theme.selection, 0.2)
            closed = np.column_stack([self._outline, self.start])
            sketch.curve(closed, Stroke(sketch.theme.ink, dashes=(4, 3)))


def begin(
    workspace: Workspace, panel: Panel, at: Vector, keys: Keys, button: Qt.MouseButton
) -> Gesture:
    if button != Qt.MouseButton.LeftButton:
        return Pan(workspace, panel, at, keys)
    row = panel.row_at(at, insist=True)
    panel.pointer = at  # handles may depend on it, and a touch comes without a move before it
    if handle := nearest(panel.handles(), at, row is not None):
        return MoveHandle(workspace, panel, at, keys, handle)
    is_selecting = workspace.snapshot.tool in (Tool.SELECT, Tool.LASSO)
    kind: type[Gesture] = Navigate if row is None else MovePoints
    if panel.has_points and (is_selecting or (row is None and keys & Keys.ShiftModifier)):
        # A selection can be dragged straight away, without going back to the Move tool.
        is_grabbed = (
            row is not None and row in workspace.snapshot.selection and not keys & EXTENDING
        )
        kind = MovePoints if is_grabbed else Enclose
    return kind(workspace, panel, at, keys, row)
