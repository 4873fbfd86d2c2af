import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from linexplorer_app import explore
from linexplorer_app.window.main_window import MainWindow


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps recent files and recovered work apart from the user's own."""
    monkeypatch.setenv("LINEXPLORER_HOME", str(folder := tmp_path_factory.mktemp("home")))
    return folder


@pytest.fixture
def open_window(qtbot):
    """Opens windows, and checks afterwards that they leave no widget or thread behind."""
    windows = []

    def open_one(*arguments, **options):
        windows.append(window := explore(*arguments, block=False, **options))
        with qtbot.waitActive(window):
            window.activateWindow()
        return window

    yield open_one
    opened_by_them = [w for w in QApplication.topLevelWidgets() if isinstance(w, MainWindow)]
    for window in dict.fromkeys([*windows, *opened_by_them]):
        window.shut_down()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert QApplication.allWidgets() == []
    assert threading.active_count() == 1
