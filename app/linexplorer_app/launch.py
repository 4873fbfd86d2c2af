"""Opens the window. Qt is imported only once it is known to be able to start."""

import atexit
import gc
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from linexplorer.data.frames import as_table
from linexplorer.document.document import Document
from linexplorer.document.examples import first_screen
from linexplorer.document.linx import Screen, is_document
from linexplorer.document.opening import open_path
from linexplorer.document.source import Source
from linexplorer.errors import InputError
from linexplorer.lessons.lesson import is_lesson
from linexplorer.model.formula import Settings

if TYPE_CHECKING:
    from linexplorer_app.window.main_window import MainWindow

# Qt aborts the whole process when it finds no display, so another process tries first.
PROBE = """
import os, sys
from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QGuiApplication

def report(kind, context, message):
    print(message, file=sys.stderr, flush=True)
    if kind == QtMsgType.QtFatalMsg:
        os._exit(1)

qInstallMessageHandler(report)
application = QGuiApplication([])
os._exit(0 if application.screens() else 1)
"""
NO_DISPLAY = """There is no display to open the window on.{detail}
These work without one:
  linexplorer fit FILE FORMULA
  linexplorer predict FILE FORMULA NEW_FILE
  linexplorer subsets FILE FORMULA
  linexplorer plot FILE FORMULA --view NAME -o OUT
  linexplorer report FILE FORMULA -o OUT
  linexplorer code FILE FORMULA --language python|r"""

_open_windows: list["MainWindow"] = []


def explore(
    data: Any = None,
    formula: str | None = None,
    views: Sequence[str] | None = None,
    block: bool = True,
    **settings: Any,
) -> "MainWindow":
    """Opens a window on a path, or on whatever `linexplorer.fit` takes.

    With `views`, exactly those are shown, side by side. With `block=False` it returns at once,
    for IPython or a script to drive. `settings` are `weights`, `se`, `level` and `reference`.
    """
    chosen, path, screen = Settings(**settings), None, None
    lesson = Path(data) if isinstance(data, str | os.PathLike) and is_lesson(Path(data)) else None
    if lesson:
        document = first_screen()
    elif isinstance(data, str | os.PathLike):
        document, screen = open_path(path := Path(data), formula, chosen)
    else:
        source = first_screen().source if data is None else Source(as_table(data), "Data")
        document = Document.of(source, formula, chosen)
    window = _show(document, views, path, screen)
    if lesson:
        window.open(lesson)
        window.workspace.worker.wait()
    if block:
        _run_until_closed(window)
    return window


def open_window(
    file: str | None,
    formula: str | None,
    views: Sequence[str] | None,
    settings: Settings,
    options: Mapping[str, Any],
) -> None:
    """For the command line. A large file or a lesson is read once the window is up."""
    path = Path(file) if file else None
    is_large = bool(path and path.is_file() and path.stat().st_size > 20_000_000)
    if path and views and is_document(path):  # opened later, its own layout would replace them
        is_large = False
    is_later = is_large or bool(path and is_lesson(path))
    if path and not is_later:
        document, screen = open_path(path, formula, settings, options)
        window = _show(document, views, path, screen)
    else:
        model = () if is_later else (formula, settings)
        window = _show(Document.of(first_screen().source, *model), views)
    if path and is_later:
        window.open(path, options, formula, settings)
    gc.set_threshold(2000)  # from here on, collections are to be short and not rare
    with _closing_when_interrupted():
        _run_until_closed(window)


def _show(
    document: Document,
    views: Sequence[str] | None,
    path: Path | None = None,
    screen: Screen | None = None,
) -> "MainWindow":
    _start_qt()
    from PySide6.QtWidgets import QApplication

    from linexplorer_app.window.main_window import MainWindow

    window = MainWindow(document, views)
    _open_windows[:] = [*_still_open(), window]  # a window that nobody holds would vanish
    window.offer.look()
    window.show()
    QApplication.processEvents()
    window.session.note_opened(path, screen)
    if screen is not None and views is not None:
        window.docks.side_by_side(views)
    QApplication.processEvents()
    atexit.unregister(_shut_down)
    atexit.register(_shut_down)  # last, so that it runs before Qt takes the windows apart
    return window


def _shut_down() -> None:
    for window in _still_open():
        window.shut_down()


def _still_open() -> list["MainWindow"]:
    """Also those that another window opened."""
    from PySide6.QtWidgets import QApplication

    from linexplorer_app.window.main_window import MainWindow

    return [
        w for w in QApplication.topLevelWidgets() if isinstance(w, MainWindow) and w.isVisible()
    ]


def _start_qt() -> None:
    widgets = sys.modules.get("PySide6.QtWidgets")
    if widgets and widgets.QApplication.instance():
        return
    with _display_required() if sys.platform == "linux" else nullcontext():
        import_module("linexplorer_app.window.main_window")
    from PySide6.QtWidgets import QApplication

    application = QApplication(["linexplorer"])
    application.setStyle("Fusion")


@contextmanager
def _display_required() -> Iterator[None]:
    """The probe runs while the block does."""
    if not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise InputError(NO_DISPLAY.format(detail=""))
    command = [sys.executable, "-P", "-c", PROBE]
    probe = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace")
    try:
        yield
    finally:
        lines = probe.communicate()[1].strip().splitlines() or ["nothing"]
        if probe.returncode:
            reason = lines[-1] if lines[0].startswith("Traceback") else lines[0]
            raise InputError(NO_DISPLAY.format(detail=f"\nQt says: {reason}"))


@contextmanager
def _closing_when_interrupted() -> Iterator[None]:
    """On Ctrl+C. The default action will not do, since importing polars replaces it."""
    from PySide6.QtCore import QTimer

    interrupts: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    watch = QTimer(interval=250)  # Python only sees a signal while it has something to run
    watch.timeout.connect(lambda: _shut_down() if interrupts else None)
    watch.start()
    yield
    watch.stop()


def _run_until_closed(window: "MainWindow") -> None:
    """Until the windows that were opened from it are closed too."""
    from PySide6.QtCore import QEventLoop

    earlier = set(_still_open()) - {window}
    gc.freeze()  # or each full collection would hold the window while it scans every module
    while waited_for := set(_still_open()) - earlier:
        waited_for.pop().closed.connect((loop := QEventLoop()).quit)
        loop.exec()
    gc.unfreeze()
