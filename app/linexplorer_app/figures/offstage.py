"""Figures of a study that no window shows. Call these on the main thread."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from linexplorer.document.linx import Screen
from linexplorer.document.study import Study
from linexplorer.errors import InputError
from linexplorer.progress import Progress, unwatched
from linexplorer_app.figures.catalogue import restore, view_type
from linexplorer_app.figures.figure import WHOLE, Figure
from linexplorer_app.figures.size import Size
from linexplorer_app.state.worker import Worker
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import View


class Picture(NamedTuple):
    title: str
    description: str
    content: bytes


def pictures_of(
    study: Study,
    names: Iterable[str],
    kind: str = "svg",
    size: Size | None = None,
    screen: Screen | None = None,
    progress: Progress = unwatched,
) -> dict[str, Picture]:
    """A png, svg or pdf for each of the views that can apply; the others are left out."""
    pictures = {}
    with offstage(study, names, screen) as views:
        for name, view in views.items():
            with suppress(InputError):
                figure = Figure({view: WHOLE}, progress)
                content = figure.content(kind, size or Size())
                pictures[name] = Picture(figure.title, figure.description, content)
    return pictures


@contextmanager
def offstage(
    study: Study, names: Iterable[str], screen: Screen | None = None
) -> Iterator[dict[str, View]]:
    """Live views that nobody sees, set as `screen` has them."""
    kinds = {name: view_type(name) for name in names}
    start_without_display()
    stage = QWidget()
    stage.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    stage.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    stage.setUpdatesEnabled(False)
    try:
        workspace = Workspace(stage, study)
        workspace.set(shows_truth=bool(screen and screen.get("shows_truth")))
        views = {name: kind(workspace) for name, kind in kinds.items()}
        for view in views.values():
            for widget in (view, *view.controls):
                widget.setParent(stage)
            restore(view, screen or {})
        stage.show()
        yield views
    finally:
        stage.hide()
        for worker in stage.findChildren(Worker):
            worker.cancel()
            worker.wait()
        shiboken6.delete(stage)


def start_without_display() -> None:
    """Unless Qt is running already. Only on Linux can there be no display, or one that is dead."""
    if not QApplication.instance():
        QApplication(["linexplorer", *["-platform", "offscreen"] * (sys.platform == "linux")])
