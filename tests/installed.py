"""What scripts/check-package runs, in an environment that holds only the installed program."""

import sys

from PySide6.QtWidgets import QApplication

import linexplorer_resources
from linexplorer.export.glossary import explain
from linexplorer_app import explore
from linexplorer_app.views import VIEWS


def main():
    assert linexplorer_resources.__file__.startswith(sys.prefix)
    faults = []
    sys.excepthook = lambda kind, error, trace: faults.append(repr(error))
    window = explore(views=[view.name for view in VIEWS], block=False)
    assert not window.windowIcon().pixmap(32).isNull()
    assert explain("R²")
    assert len(window.teaching.bundled) == 12
    for each in [window.files.samples[0], *window.teaching.bundled]:
        each.trigger()
        assert window.fit, each.text()
        QApplication.processEvents()
        window.grab()
    assert window.teaching.course.scene
    window.shut_down()
    assert faults == []


if __name__ == "__main__":
    try:
        main()
    finally:
        sys.excepthook = sys.__excepthook__
