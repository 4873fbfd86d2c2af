import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from linexplorer.lessons import files
from linexplorer_app.controls.prose import Prose
from linexplorer_app.window.main_window import MainWindow
from tests.app.driving import (
    click,
    drag,
    hold,
    key,
    move,
    pixels,
    plane_data,
    press_button,
    release,
    settle,
    tap,
)
from tests.app.jobs.hands import command
from tests.app.lessons.playing import finish

ADD = Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


def windows():
    return [
        w for w in QApplication.topLevelWidgets() if isinstance(w, MainWindow) and w.isVisible()
    ]


@pytest.fixture
def open_lesson(open_window):
    def open_one(path):
        finish(window := open_window(path))
        return window

    return open_one


@pytest.fixture
def written(open_window, tmp_path):
    """A lesson of two scenes, made by clicking."""
    window = open_window()
    key(window, *ADD)
    drag(window.view("scatter"), 0, 0, -60)
    window.view("scatter").shows.squares.trigger()
    key(window, *ADD)
    tap(window, window.teaching.edit)
    editor = window.teaching.editor
    QTest.keyClicks(editor.fields["title"], "Moved")
    QTest.keyClicks(editor.text, "The slope $b$ is ")
    editor.numbers.menu().actions()[0].trigger()
    QTest.keyClicks(editor.fields["task"], "Make it **fall**.")
    editor.goals.menu().actions()[0].trigger()
    QTest.keyClicks(editor.fields["goal"], "0")
    click(editor.up)
    window.teaching.save_to(path := tmp_path / "class.lesson")
    window.session.writer.wait()
    coef = window.fit.coef
    window.shut_down()
    return path, coef


def test_a_lesson_is_made_handed_out_and_played(open_lesson, written, qtbot):
    path, coef = written
    window = open_lesson(path)
    band, course = window.teaching.band, window.teaching.course
    assert (course.count, band.title.text(), course.scene.goal) == (2, "Moved", "slope < 0")
    assert_allclose(window.fit.coef, coef)
    assert band.text.toPlainText() == f"The slope \ufffc is {coef[1]:.3g}"
    assert not course.is_done

    view = window.view("scatter")
    drag(view, int(window.table["x"].argmin()), 0, -900)
    qtbot.waitUntil(lambda: band.mark.text() == "✓ Done")
    assert "−" in band.text.toPlainText()
    tap(window, window.teaching.reset)
    assert_allclose(window.fit.coef, coef)
    assert window.view("scatter").shows.squares.isChecked()
    assert band.mark.text() == "Your turn"


@pytest.mark.parametrize("keys", [("PageDown", "PageUp"), ("Right", "Left")])
def test_clicker_keys_step_through_fresh_scenes(open_lesson, written, keys):
    window = open_lesson(written[0])
    forward, back = (getattr(Qt.Key, f"Key_{name}") for name in keys)
    key(window.view("scatter"), forward)
    assert window.teaching.course.place == 1
    assert not window.view("scatter").shows.squares.isChecked()
    assert not window.workspace.document.changes
    key(window.view("scatter"), back)
    assert window.teaching.course.place == 0


def test_opening_a_lesson_leaves_the_users_work_alone(open_window):
    window = open_window(plane_data(), "y ~ a")
    drag(window.view("scatter"), 0, 0, -40)
    document = window.workspace.document
    window.teaching.bundled[0].trigger()
    finish(window)
    (other,) = set(windows()) - {window}
    assert other.teaching.course.count
    assert window.workspace.document is document
    assert window.workspace.history.undo_label == "move"


def test_an_unsaved_lesson_is_asked_about_and_recovered(open_window):
    window = open_window()
    key(window, *ADD)
    window.close()
    assert "Save the lesson" in window.findChild(QMessageBox).text()
    window.shut_down()
    again = open_window()
    click(again.offer.answers[0])
    finish(again)
    assert again.teaching.course.count == 1
    assert again.teaching.course.is_unsaved


def test_a_removed_scene_can_be_put_back(open_lesson, written):
    window = open_lesson(written[0])
    tap(window, window.teaching.edit)
    click(window.teaching.editor.remove)
    assert not window.workspace.document.changes
    click(window.teaching.editor.put_back)
    assert [scene.title for scene in window.teaching.course.lesson.scenes] == ["Moved", ""]


def test_lesson_text_loads_nothing(qtbot, tmp_path):
    (image := QImage(40, 40, QImage.Format.Format_RGB32)).fill(0xFF0000)
    image.save(file := str(tmp_path / "red.png"))
    prose = Prose()
    markdown = (
        f"![a]({file}) ![](file://{file})\n\n![b][r] <img src='{file}'> $5 and $6\n\n[r]: {file}"
    )
    prose.present(markdown, 14, "#000000")
    assert not (pixels(prose) == [255, 0, 0]).all(axis=2).any()
    assert f"<img src='{file}'> $5 and $6" in prose.toPlainText()
    prose.deleteLater()
    settle()


def test_the_bundled_lessons_are_listed_in_order():
    assert next(iter(files.bundled())) == "Guess the line"


def test_an_updated_scene_can_be_put_back(open_lesson, written):
    window = open_lesson(written[0])
    tap(window, window.teaching.edit)
    editor, coef = window.teaching.editor, window.fit.coef
    drag(window.view("scatter"), 3, 0, 40)
    click(editor.commands[window.teaching.update])
    click(editor.put_back)
    assert_allclose(window.fit.coef, coef)


def test_the_editor_points_out_a_misspelt_number(open_lesson, written):
    window = open_lesson(written[0])
    tap(window, window.teaching.edit)
    QTest.keyClicks(window.teaching.editor.text, "{{slop}}")
    assert "Did you mean slope?" in window.teaching.editor.verdict.text()


def test_the_key_for_saving_works_in_the_editor(open_lesson, written, monkeypatch, qtbot):
    monkeypatch.setattr("linexplorer_app.window.teaching.ask_for_target", lambda *_: written[0])
    window = open_lesson(written[0])
    tap(window, window.teaching.edit)
    qtbot.waitUntil((editor := window.teaching.editor).isActiveWindow)
    QTest.keyClicks(editor.text, "Kept.")
    QTest.keyClick(editor.text, Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    qtbot.waitUntil(lambda: "Kept." in written[0].read_text())


def test_a_goal_notices_a_views_switch(open_lesson, written, qtbot):
    path = written[0]
    path.write_text(path.read_text().replace("slope < 0", "scatter.means == 1"))
    window = open_lesson(path)
    assert not window.teaching.course.is_done
    window.view("scatter").shows.means.trigger()
    qtbot.waitUntil(lambda: window.teaching.course.is_done)


def test_sweeping_past_the_goal_does_not_meet_it(open_lesson, written):
    window = open_lesson(written[0])
    view, band, row = window.view("scatter"), window.teaching.band, int(window.table["x"].argmin())
    start = view.position_of(row)
    hold(view, row, 0, -900)
    finish(window)
    assert band.mark.text() == "✓ Done"
    move(view, start)
    release(view, start)
    finish(window)
    assert band.mark.text() == "Your turn"


def test_the_last_scene_leads_to_the_next_lesson_or_out(open_lesson, written):
    window = open_lesson(next(iter(files.bundled().values())))
    teaching = window.teaching
    teaching.go_to(teaching.course.count - 1)
    press_button(window, "Next lesson")
    finish(window)
    assert (teaching.course.lesson.title, teaching.course.place) == ([*files.bundled()][1], 0)
    window.open(written[0])
    finish(window)
    press_button(window, "Next")
    press_button(window, "Finish")
    assert teaching.band.isHidden()


@pytest.mark.parametrize("steps", [0, 1, 2])
def test_undo_leads_back_to_the_play_in_a_scene_that_was_left(open_lesson, steps):
    window = open_lesson([*files.bundled().values()][1])
    teaching, workspace = window.teaching, window.workspace
    drag(window.view("scatter"), 0, 0, -40)
    window.view("qq")
    coef, names = window.fit.coef, set(window.docks.open_names)
    presses = [teaching.next] * steps or [teaching.reset]
    for each in presses:
        each.trigger()
    finish(window)
    assert teaching.course.place == steps
    assert not workspace.document.changes
    for _ in presses:
        workspace.undo()
    finish(window)
    assert teaching.course.place == 0
    assert_allclose(window.fit.coef, coef)
    assert set(window.docks.open_names) == names or not steps
    for _ in presses:
        workspace.redo()
    finish(window)
    assert teaching.course.place == steps


def test_a_scene_that_was_only_looked_at_leaves_nothing_to_undo(open_lesson, written):
    window = open_lesson(written[0])
    tap(window, window.teaching.next)
    assert (window.teaching.course.place, window.workspace.history.undo_label) == (1, None)


def test_a_lesson_without_a_title_takes_the_name_of_its_file(open_window, monkeypatch, tmp_path):
    path = tmp_path / "Week 3.lesson"
    monkeypatch.setattr("linexplorer_app.window.teaching.ask_for_target", lambda *_: path)
    key(window := open_window(), *ADD)
    window.teaching.save.trigger()
    finish(window)
    assert files.load(path).title == "Week 3"
    assert not window.teaching.course.is_unsaved


def test_other_data_end_a_bundled_lesson_but_not_one_that_is_being_written(open_lesson):
    window = open_lesson(next(iter(files.bundled().values())))
    command(window, "File", "Samples", "Palmer")
    assert (window.teaching.band.isVisible(), window.sidebar.isVisible()) == (False, True)
    command(window, "Lessons", "Add this")
    command(window, "File", "Samples", "Black cherry")
    assert (window.fit.n, window.teaching.course.count) == (31, 1)
