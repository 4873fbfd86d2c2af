"""The floor, back walls and labelled axes around a three-dimensional plot."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from linexplorer.arrays import Matrix, Vector
from linexplorer_app.plot.drawing.sketch import Sketch, Stroke, text_box
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.space.camera import Camera
from linexplorer_app.plot.space.ticks import Ruler


def paint_cage(sketch: Sketch, camera: Camera, rulers: Sequence[Ruler]) -> None:
    theme, box = sketch.theme, camera.box
    far_side = (camera.directions[2] < 0).astype(int)
    far, near = box[[0, 1, 2], far_side], box[[0, 1, 2], 1 - far_side]
    reach = np.hypot(*(camera.matrix * (box[:, 1] - box[:, 0])))
    ticks = [
        ruler.ticks(box[axis, 0], box[axis, 1], min(reach[axis], 400), upright=axis == 2)
        for axis, ruler in enumerate(rulers)
    ]

    def mixed(axis: int) -> Vector:
        """The far corner, brought forward along one axis."""
        return np.where(np.arange(3) == axis, near, far)

    def along(corner: Vector, axis: int, values: Sequence[float] | Vector) -> Matrix:
        points = np.tile(corner[:, None], len(values))
        points[axis] = values
        return camera.pixels(points)

    floor = np.hstack([along(far, 0, box[0]), along(mixed(1), 0, box[0, ::-1])])
    sketch.area(floor, theme.muted, 0.06)
    pairs = [(axis, other) for axis in range(3) for other in range(3) if other != axis]
    for stroke, marks in (
        (Stroke(theme.rule, alpha=0.55), [[value for value, _ in each] for each in ticks]),
        (Stroke(theme.rule), box.tolist()),
    ):
        starts = np.hstack([along(far, axis, marks[axis]) for axis, _ in pairs])
        ends = np.hstack([along(mixed(other), axis, marks[axis]) for axis, other in pairs])
        sketch.segments(starts, ends, stroke)

    leftmost = min(0, 1, key=lambda axis: camera.pixels(mixed(axis)[:, None])[0, 0])
    written: list[QRectF] = []
    for axis, outward in enumerate((1, 0, leftmost)):
        if reach[axis] < 45:
            continue
        corner = mixed(outward)
        if axis < 2:
            corner[2] = box[2, 0]
        ends = along(corner, axis, box[axis])
        normal = np.array([ends[1, 0] - ends[1, 1], ends[0, 1] - ends[0, 0]]) / reach[axis]
        normal *= np.sign(normal @ (ends.mean(axis=1) - camera.centre)) or 1
        anchor = 0.5 - 0.5 * normal / np.abs(normal).max()
        labels = [Words(text, theme.muted, 11) for _, text in ticks[axis]]
        places = along(corner, axis, [value for value, _ in ticks[axis]])
        for place, words in zip(places.T, labels, strict=True):
            room = text_box(at := place + 5 * normal, words, anchor)
            if not any(map(room.adjusted(-3, 0, 3, 0).intersects, written)):  # at a corner
                written.append(room)
                sketch.text(at, words, anchor)
        widest = max((words.width for words in labels), default=0)
        place = ends.mean(axis=1) + normal * (12 + np.abs(normal) @ [widest, 13])
        title = Words(rulers[axis].title, theme.ink).elided(max(reach[axis], 120))
        if axis == 2:
            sketch.upright_text(place + 7 * normal, title)
        else:
            sketch.text(place, title, anchor)
