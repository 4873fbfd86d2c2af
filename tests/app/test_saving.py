import json
import os
import signal
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMessageBox, QToolButton

from linexplorer.document import linx
from linexplorer.errors import InputError
from tests.app.driving import (
    CONTROL,
    click,
    drag,
    finish_work,
    is_near,
    key,
    plane_data,
    settle,
    trace,
    type_into,
)
from tests.samples import sample_path

Answer = QMessageBox.StandardButton
CARS, TREES = Path(sample_path("cars")), Path(sample_path("trees"))
CRASHING = """
import sys
from PySide6.QtWidgets import QApplication
from linexplorer_app import explore
from tests.app.driving import drag

for path in sys.argv[1:]:
    window = explore(path, views=["scatter"], block=False)
    drag(window.view("scatter"), 0, 0, -40)
    print(window.fit.coef[1], flush=True)
QApplication.exec()
"""


@pytest.fixture
def edited(open_window):
    window = open_window(CARS, "dist ~ speed", ["scatter"])
    drag(window.view("scatter"), 0, 0, -40)
    assert window.table["dist"][0] > 2
    return window


@pytest.fixture
def target(tmp_path, monkeypatch):
    """Where the file dialog says to save. Its ending is left for the program to add."""
    name = str(tmp_path / "work")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *given: (name, given[3]))
    return tmp_path / "work.linx"


def question(window):
    return next((box for box in window.findChildren(QMessageBox) if box.isVisible()), None)


def answer(window, which):
    click(question(window).button(which))
    window.session.writer.wait()
    settle()


def take(window, words):
    click(next(button for button in window.offer.answers if button.text() == words))
    window.workspace.worker.wait()
    settle()


def saved_table(path):
    return linx.load(path)[0].table()


def copies(home):
    return list(home.glob("unsaved-*.linx"))


@pytest.mark.parametrize("way", ["at the start", "by the menu"])
def test_a_document_brings_back_edits_model_layout_and_cameras(open_window, tmp_path, way):
    views = ["plane", "residuals", "projection"]
    window = open_window(plane_data(), "y ~ a + b", views, se="HC3")
    plane = window.view("plane")
    drag(plane, 4, 0, -30)
    key(plane, Qt.Key.Key_X)
    before = plane.position_of(7)
    trace(plane, [QPoint(20, 200), QPoint(50, 210), QPoint(80, 230)])
    assert not is_near(plane.position_of(7), before)
    window.view("projection").centre.trigger()
    window.menus.lock.trigger()
    window.save(path := tmp_path / "work.linx")
    assert not window.isWindowModified()

    again = open_window(path) if way == "at the start" else open_window()
    if way == "by the menu":
        again.open(path)
    assert (again.fit.n, again.fit.se.tolist()) == (29, window.fit.se.tolist())
    settle()
    assert again.table["y"][4] == window.table["y"][4] != plane_data()["y"][4]
    assert sorted(again.docks.open_names) == sorted(views)
    for name in ("plane", "residuals"):
        old, new = (w.view(name).mapTo(w, w.view(name).position_of(7)) for w in (window, again))
        assert (old - new).manhattanLength() <= 6
    assert len({w.view("projection").centre.isChecked() for w in (window, again)}) == 1
    assert again.menus.lock.isChecked()
    assert (again.session.path, again.isWindowModified()) == (path, False)


def test_the_save_key_asks_for_a_name_only_once(edited, target, monkeypatch):
    for _ in range(2):
        drag(edited.view("scatter"), 9, 0, -20)
        assert edited.isWindowModified()
        key(edited, Qt.Key.Key_S, CONTROL)
        edited.session.writer.wait()
        assert saved_table(target)["dist"].tolist() == edited.table["dist"].tolist()
        assert not edited.isWindowModified()
        monkeypatch.setattr(QFileDialog, "getSaveFileName", None)
    assert edited.windowTitle().startswith("work.linx")


@pytest.mark.parametrize("which", [Answer.Save, Answer.Discard, Answer.Cancel])
@pytest.mark.parametrize("leaving", ["close", "open"])
def test_leaving_unsaved_work_asks_first(edited, target, home, qtbot, leaving, which):
    moved = edited.table["dist"][0]
    qtbot.waitUntil(lambda: bool(copies(home)))
    edited.close() if leaving == "close" else edited.open(TREES)
    assert edited.isVisible()
    assert edited.table["dist"][0] == moved
    answer(edited, which)
    has_left = not edited.isVisible() if leaving == "close" else "Girth" in edited.table.columns
    assert has_left == (which != Answer.Cancel) == (not copies(home))
    assert target.exists() == (which == Answer.Save)
    assert which != Answer.Save or saved_table(target)["dist"][0] == moved


@pytest.mark.parametrize("name", ["", "no such folder/work.linx"])
def test_a_save_that_fails_or_is_called_off_does_not_close(edited, tmp_path, monkeypatch, name):
    chosen = name and str(tmp_path / name)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (chosen, ""))
    edited.close()
    answer(edited, Answer.Save)
    assert edited.isVisible()
    assert edited.isWindowModified()
    assert ("could not be written" in edited.banner.message.text()) == bool(name)


def test_undone_work_is_not_asked_about(edited, home, qtbot):
    qtbot.waitUntil(lambda: bool(copies(home)))
    key(edited, Qt.Key.Key_Z, CONTROL)
    assert edited.close()
    assert not copies(home)


def test_a_cell_that_is_still_being_typed_is_work(open_window, target):
    window = open_window(CARS, "dist ~ speed", ["data"])
    grid = window.view("data").grid
    click(grid.viewport(), grid.visualRect(grid.sheet.index(0, 1)).center())
    key(grid, Qt.Key.Key_7)
    QTest.keyClicks(window.focusWidget(), "5")
    assert not window.close()
    answer(window, Answer.Save)
    assert saved_table(target)["dist"][0] == 75


def test_a_save_that_ends_late_does_not_name_the_next_document(open_window, target, monkeypatch):
    window, save = open_window(CARS), linx.save
    monkeypatch.setattr(linx, "save", lambda *given: threading.Event().wait(0.3) or save(*given))
    window.open(TREES)
    window.files.save.trigger()
    assert "Girth" in window.table.columns
    window.session.writer.wait()
    assert "dist" in saved_table(target).columns
    assert window.session.path is None


@pytest.mark.skipif(sys.platform == "win32", reason="there is no SIGKILL")
@pytest.mark.parametrize("processes", [[[CARS], [TREES]], [[CARS, TREES]]], ids=["two", "one"])
def test_two_killed_windows_are_both_recovered(open_window, home, qtbot, processes):
    root, children = Path(__file__).parents[2], []
    try:
        for paths in processes:
            command = [sys.executable, "-c", CRASHING, *paths]
            children.append(subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE))
        qtbot.waitUntil(lambda: len(copies(home)) == 2, timeout=90_000)
        assert not open_window().offer.isVisible()
    finally:
        for child in children:
            os.kill(child.pid, signal.SIGKILL)
        slopes = [float(line) for child in children for line in child.communicate()[0].split()]
    windows = [open_window(), open_window()]
    for window in windows:
        take(window, "Recover")
        assert window.isWindowModified()
        assert window.docks.open_names == ["scatter"]
    assert sorted(window.fit.coef[1] for window in windows) == pytest.approx(sorted(slopes))
    assert len(copies(home)) == 2  # until it is saved, it must outlive another crash
    assert not open_window().offer.isVisible()


def test_an_offer_can_be_put_off_or_discarded(edited, open_window, home):
    edited.shut_down()
    first = open_window()
    assert "cars.csv" in first.offer.message.text()
    click(first.offer.findChild(QToolButton))
    assert not first.offer.isVisible()
    take(second := open_window(), "Discard")
    assert not second.offer.isVisible()
    assert not list(home.glob("unsaved-*"))


def test_a_lock_left_empty_by_a_power_cut_hides_nothing(edited, open_window, home):
    edited.shut_down()
    copies(home)[0].with_suffix(".lock").touch()
    take(window := open_window(), "Recover")
    assert window.table["dist"][0] == edited.table["dist"][0]


def test_recent_files(open_window, home, tmp_path):
    (home / "recent.json").write_text("{broken")
    open_window(TREES).save(path := tmp_path / "R&D.linx")
    window = open_window(CARS)
    window.files.recent.aboutToShow.emit()
    entries = window.files.recent.actions()
    assert [each.text().split()[0] for each in entries] == ["cars.csv", "R&&D.linx", "trees.csv"]
    entries[1].trigger()
    assert (window.fit.formula, window.session.path) == ("Volume ~ Girth", path)


def rewrite(path, edit):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    edit(manifest := json.loads(parts[linx.MANIFEST]))
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (parts | {linx.MANIFEST: json.dumps(manifest)}).items():
            archive.writestr(name, content)


@pytest.mark.parametrize("cause", ["damaged", "newer release"])
def test_an_unreadable_document_loses_nothing_and_is_kept(edited, open_window, tmp_path, cause):
    open_window(TREES).save(path := tmp_path / "bad.linx")
    if cause == "damaged":
        path.write_bytes(path.read_bytes()[:-200])
    else:
        rewrite(path, lambda manifest: manifest.update(version=99))
    content, fit = path.read_bytes(), edited.fit
    edited.open(path)
    answer(edited, Answer.Discard)
    assert edited.fit is fit
    assert cause in edited.banner.message.text()
    assert (edited.session.path, edited.isWindowModified()) == (None, True)
    with pytest.raises(InputError, match=cause):
        edited.save(path)
    assert path.read_bytes() == content


@pytest.mark.parametrize("part", ["layout", "places", "views"])
@pytest.mark.parametrize("nonsense", [None, [1], {"scatter": {"frames": [{"box": "?"}, 3]}}])
def test_a_layout_that_makes_no_sense_does_not_cost_the_data(edited, tmp_path, part, nonsense):
    edited.save(path := tmp_path / "work.linx")
    rewrite(path, lambda manifest: manifest["screen"].update({part: nonsense}))
    before = edited.fit
    edited.open(path)
    assert edited.fit is not before
    assert np.array_equal(edited.fit.coef, before.coef)
    settle()
    assert edited.view("scatter").rect().contains(edited.view("scatter").position_of(0))


def test_recovered_work_is_saved_where_it_belongs(edited, open_window, home, tmp_path, monkeypatch):
    edited.save(path := tmp_path / "work.linx")
    drag(edited.view("scatter"), 9, 0, -20)
    edited.shut_down()
    take(window := open_window(), "Recover")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *given: (given[2], ""))
    monkeypatch.chdir(home)
    window.files.save.trigger()
    window.session.writer.wait()
    assert saved_table(path)["dist"].tolist() == edited.table["dist"].tolist()
    assert "proposed" not in linx.load(path)[1]  # a document tells of nobody's folders
    assert not copies(home)


def test_a_save_does_not_undo_that_of_another_window(edited, open_window, tmp_path):
    edited.save(path := tmp_path / "work.linx")
    other = open_window(path)
    drag(edited.view("scatter"), 9, 0, -40)
    edited.save(path)
    drag(other.view("scatter"), 20, 0, -40)
    key(other, Qt.Key.Key_S, CONTROL)
    other.session.writer.wait()
    assert "changed by another window" in other.banner.message.text()
    assert other.isWindowModified()
    assert saved_table(path)["dist"].tolist() == edited.table["dist"].tolist()


def test_recovered_work_is_not_tied_to_a_data_file_that_has_changed(open_window, tmp_path):
    (path := tmp_path / "a.csv").write_text("x,y\n1,2\n2,3\n3,7\n")
    window = open_window(path)
    drag(window.view("scatter"), 1, 0, -30)
    window.shut_down()
    path.write_text("x,y\n1,2\n2,3\n3,8\n")
    window = open_window()
    click(window.offer.answers[0])
    assert window.table["y"][2] == 7
    assert window.workspace.document.source.path is None


@pytest.mark.parametrize(("name", "proposed"), [("two.csv", "two.linx"), ("one.csv", "one 2.linx")])
def test_replaced_data_are_saved_under_a_new_name(
    open_window, tmp_path, monkeypatch, name, proposed
):
    (tmp_path / "one.csv").write_text("x,y\n1,2\n2,3\n3,5\n")
    window, asked = open_window(tmp_path / "one.csv"), []
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *given: (asked.append(given[2]) or given[2], "")
    )

    def save():
        finish_work(window)
        key(window, Qt.Key.Key_S, CONTROL)
        finish_work(window)

    save()
    earlier = (tmp_path / "one.linx").read_bytes()
    (tmp_path / name).write_text("x,y\n1,7\n2,3\n3,1\n4,0\n")
    window.files.replace_data(tmp_path / name)
    save()
    save()
    assert asked == [str(tmp_path / "one.linx"), str(tmp_path / proposed)]
    assert (tmp_path / "one.linx").read_bytes() == earlier
    key(window, Qt.Key.Key_Z, CONTROL)  # last week's data must not replace this week's either
    save()
    assert len(asked) == 3
    assert len(linx.load(tmp_path / proposed)[0].source.table) == 4


@pytest.mark.parametrize("way", ["closed", "behind a maximised view"])
def test_a_view_out_of_sight_is_not_saved_with_the_axes_of_other_data(open_window, tmp_path, way):
    window = open_window(plane_data(), "y ~ a", ["scatter", "observed"])
    window.docks.toggle("observed") if way == "closed" else window.docks.maximise("scatter")
    type_into(window.sidebar.model.formula, "I(1000 * y) ~ a")
    window.save(path := tmp_path / "work.linx")
    view = open_window(path).view("observed")
    settle()
    assert view.rect().contains(view.position_of(0))


def test_the_copy_waits_for_the_agenda_and_does_not_rush_it(edited, home, qtbot):
    turns, seen = [], []
    timer = QTimer(interval=0, timeout=lambda: turns.append(None))
    timer.start()
    edited.session.recovery.discard()
    edited.session.recovery.schedule(0)
    edited.workspace.agenda.add(*[lambda: seen.append(len(turns))] * 20)
    qtbot.waitUntil(lambda: bool(copies(home)))
    timer.stop()
    assert len(set(seen)) > 10
