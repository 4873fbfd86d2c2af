"""Lets the monkey loose in a window, and lists all that goes wrong.

python -m tests.app.sturdiness.trial [--actions 5000] [--seed 1]
"""

import argparse
import faulthandler
import gc
import os
import random
import re
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections import Counter
from contextlib import ExitStack, contextmanager
from itertools import filterfalse
from pathlib import Path
from unittest.mock import patch

from numpy.testing import assert_allclose
from PySide6.QtCore import QObject, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog

from linexplorer.document.study import Study
from linexplorer_app import explore
from linexplorer_app.state.worker import Worker
from linexplorer_app.views import VIEWS
from tests.app.sturdiness.hands import pause
from tests.app.sturdiness.monkey import Monkey

ROUND, CHECK = 500, 25  # actions between looks for leaks, and between comparisons of the fit
THRESHOLD = re.compile(r"(INSTANT|QUICK|LIVE)_\w*(CELLS|ROWS)")
OFFSCREEN_NOISE = re.compile("This plugin does not support|Mouse event .* (outside|not accepted)")
QT_INTERNALS = re.compile(r"QObject|Q\w*Text(Document|Frame)\w*")  # which a label makes as it likes
SPARE_OBJECTS, SPARE_MEGABYTES = 30, 150
SPARE_STUDIES = len(VIEWS)  # a panel that is not on screen may hold the last that it drew


class Trial:
    def __init__(self, window, seed, folder):
        self.window, self.monkey, self._folder = window, Monkey(window, seed), folder
        self.faults = {}
        """The first report of each, by where it happened."""
        self._luck = random.Random(seed)

    def run(self, actions, say=lambda line: None):
        with self._watched():
            objects, _, _ = self._census()
            memory = None
            for start in range(0, actions, ROUND):
                count = min(ROUND, actions - start)
                with self._all_in_the_background():
                    self._play(count // 2)
                self._play(count - count // 2)
                with self._caught():
                    now, studies, megabytes = self._census()
                    memory = memory or megabytes  # by now, the libraries have been imported
                    say(f"{start + count} actions: {now.total()} objects, {megabytes:.0f} MB")
                    assert (now - objects).total() <= SPARE_OBJECTS, f"leaked {now - objects}"
                    assert studies <= SPARE_STUDIES, f"{studies} studies are kept"
                    assert megabytes - memory <= SPARE_MEGABYTES, "memory keeps growing"
        return self.faults

    def _play(self, count):
        for done in range(1, count + 1):
            with self._caught():
                self.monkey.act()
                workspace = self.window.workspace
                assert workspace.worker.is_busy or not workspace.snapshot.is_moving, (
                    "a drag is stuck"
                )
            if done % CHECK == 0 or done == count:
                with self._caught():
                    self._compare_with_a_fresh_fit()

    def _compare_with_a_fresh_fit(self):
        fit, workspace = self.window.fit, self.window.workspace
        assert workspace.snapshot.study.document is workspace.document, "the screen lags behind"
        fresh = Study.of(workspace.document).fit
        assert (fit is None) == (fresh is None)
        if fit:
            assert (fit.terms, fit.n) == (fresh.terms, fresh.n)
            assert_allclose(fit.coef, fresh.coef, rtol=1e-9)
            assert_allclose(fit.se, fresh.se, rtol=1e-9)

    def _census(self):
        """What is alive once the window is back at the first sample, with every view made."""
        window = self.window
        while popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in window.findChildren(QDialog):
            dialog.close()
        window.teaching.reader.cancel()
        for action in (window.teaching.close, window.files.samples[0]):
            action.trigger()
            self.monkey.discard()
        window.workspace.worker.wait()
        for view in VIEWS:
            window.docks.side_by_side([view.name])
            window.workspace.flush()
        window.docks.use_layout("Explore")
        for other in QApplication.topLevelWidgets():
            if other is not window and isinstance(other, type(window)):
                other.shut_down()
        for _ in range(2):
            pause()
            for worker in window.findChildren(Worker):
                worker.wait()
        assert threading.active_count() == 1, "a thread is left"
        gc.collect()
        alive = Counter(type(each) for each in gc.get_objects())
        odd = {view.name: alive[view.load()] for view in VIEWS if alive[view.load()] != 1}
        assert not odd, f"each view should be alive once, not {odd}"
        # A dialog is made when it is first needed, and may then be kept: but only one of a kind.
        dialogs = window.findChildren(QDialog)
        assert len(set(map(type, dialogs))) == len(dialogs), f"dialogs pile up: {dialogs}"
        kept = {each for dialog in dialogs for each in (dialog, *dialog.findChildren(QObject))}
        objects = {*QApplication.allWidgets(), *window.findChildren(QObject)} - kept
        names = (type(each).__name__ for each in objects)
        return Counter(filterfalse(QT_INTERNALS.fullmatch, names)), alive[Study], _megabytes()

    def _note(self, place, report):
        diary = "\n  ".join(self.monkey.diary[-6:])
        self.faults.setdefault(place, f"{report}\nat action {len(self.monkey.diary)}:\n  {diary}")

    def _note_error(self, kind, error, trace):
        frame = traceback.extract_tb(trace)[-1]
        report = "".join(traceback.format_exception(kind, error, trace))
        self._note((kind, frame.filename, frame.lineno), report)

    def _note_message(self, kind, context, message):
        if not OFFSCREEN_NOISE.match(message):
            stack = traceback.format_stack(limit=6)
            self._note(message.partition(":")[0][:40], "".join([*stack, f"Qt says: {message}"]))

    @contextmanager
    def _caught(self):
        try:
            yield
        except Exception:
            self._note_error(*sys.exc_info())

    @contextmanager
    def _watched(self):
        """Also answers the file dialogs, with files in its own folder."""

        def to_save(parent, title, proposed, kinds):
            return str(self._folder / Path(proposed).name) * (self._luck.random() < 0.5), ""

        def to_open(*_):
            return str(self._luck.choice(["", *sorted(self._folder.iterdir())])), ""

        def close_popup():
            if popup := QApplication.activePopupWidget():
                popup.close()

        earlier = qInstallMessageHandler(self._note_message)
        rescue = QTimer(interval=2000, timeout=close_popup)  # a button's menu blocks the monkey
        rescue.start()
        try:
            with (
                patch.object(sys, "excepthook", self._note_error),
                patch.object(QFileDialog, "getSaveFileName", to_save),
                patch.object(QFileDialog, "getOpenFileName", to_open),
                warnings.catch_warnings(action="error"),
            ):
                yield
        finally:
            rescue.stop()
            qInstallMessageHandler(earlier)

    @contextmanager
    def _all_in_the_background(self):
        """Small data takes the paths of large data, with jobs slow enough to be overtaken."""
        work, delays = Worker._work, random.Random(self._luck.random())

        def slowly(worker, job):
            time.sleep(delays.choice([0, 0.01, 0.05]))
            work(worker, job)

        with ExitStack() as patches:
            patches.enter_context(patch.object(Worker, "_work", slowly))
            for name, module in list(sys.modules.items()):
                if name.startswith("linexplorer_app") or name == "linexplorer.fitting.methods":
                    for threshold in filter(THRESHOLD.fullmatch, dir(module)):
                        patches.enter_context(patch.object(module, threshold, 10))
            yield


def _megabytes():
    """In use by the process; 0 where the system does not say."""
    status = Path("/proc/self/statm")
    pages = int(status.read_text().split()[1]) if status.exists() else 0
    return pages and pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    faulthandler.enable()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as folder:
        os.environ["LINEXPLORER_HOME"] = home
        trial = Trial(window := explore(block=False), arguments.seed, Path(folder))
        faults = trial.run(arguments.actions, print)
        window.shut_down()
    print(*faults.values(), f"{len(faults)} faults", sep="\n\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
