import threading

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QFontMetrics
from PySide6.QtWidgets import QAbstractItemDelegate, QApplication, QFileDialog

import linexplorer as lx
from linexplorer_app.dialogs.calibration import CalibrationDialog
from linexplorer_app.dialogs.scoring import ScoringDialog
from linexplorer_app.theme import font
from linexplorer_app.window.layouts import LAYOUTS
from tests.app.driving import cells, click, pixels, plane_data, settle, type_into
from tests.app.jobs.hands import command
from tests.mouse import LEFT, PLAIN
from tests.samples import sample_path


def test_the_first_screen(open_window):
    window = open_window()
    assert window.fit.n == 15
    assert set(window.docks.open_names) == {"scatter", "projection", "residuals", "summary"}


def test_views_asked_for_stand_side_by_side_and_others_open_on_request(open_window):
    window = open_window(plane_data(), "y ~ a", ["projection", "scatter"])
    left, right = (window.view(name).mapTo(window, QPoint()) for name in ("projection", "scatter"))
    assert left.x() < right.x()
    assert abs(left.y() - right.y()) < 5
    view = window.view("residuals")
    at = view.position_of(0)
    settle()
    assert view.position_of(0) == at
    assert view.rect().contains(at)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_fits_a_small_screen(open_window, layout):
    window = open_window(sample_path("penguins"), "body_mass_g ~ .")
    window.resize(1366, 700)
    window.menus.layouts[layout].trigger()
    settle()
    assert (window.width(), window.height()) == (1366, 700)
    assert all(window.view(name).width() > 300 for name in window.docks.open_names)


def test_light_and_dark(open_window):
    window = open_window()
    assert pixels(window).mean() > 220
    window.menus.themes["Dark"].trigger()
    assert pixels(window).mean() < 50


def test_the_chosen_theme_is_kept(open_window):
    open_window().menus.themes["Dark"].trigger()
    later = open_window()
    assert pixels(later).mean() < 50
    later.menus.themes["System"].trigger()
    assert [name for name, each in later.menus.themes.items() if each.isChecked()] == ["System"]
    assert pixels(open_window()).mean() > 220


def test_opening_by_menu_and_by_dropping(open_window, monkeypatch):
    window = open_window()
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (sample_path("cars"), ""))
    window.files.open.trigger()
    assert window.fit.formula == "dist ~ speed"
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(sample_path("trees"))])
    at = QPointF(600, 300)
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(
            window.windowHandle(), kind(at, Qt.DropAction.CopyAction, dropped, LEFT, PLAIN)
        )
    assert window.fit.formula == "Volume ~ Girth"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no file"), (b"", "empty"), (b"name\nAda\nBo\n", "No column holds numbers")],
)
def test_a_file_that_cannot_be_used_gets_a_sentence_and_loses_nothing(
    open_window, tmp_path, content, cause
):
    window, path = open_window(), tmp_path / "data.csv"
    fit = window.fit
    if content is not None:
        path.write_bytes(content)
    window.open(path)
    assert window.fit is fit
    assert window.banner.isVisible()
    assert cause in window.banner.message.text()


def test_text_in_a_numeric_column_is_named(open_window, tmp_path):
    (path := tmp_path / "data.csv").write_text("x,y\n1,2\n2,<LOD\n3,4\n4,9\n5,9\n")
    window = open_window(path)
    assert "y holds text (“<LOD”): row 2" in window.view("summary").notes.text()
    assert "1 left out" in window.status.rows.text()


def test_an_ambiguous_file_gets_a_question(open_window, tmp_path):
    (path := tmp_path / "data.tsv").write_text("x\ty\n1\t1,234\n2\t2,345\n3\t4,001\n")
    window = open_window(path, "y ~ x")
    assert window.fit is None
    click(next(answer for answer in window.banner.answers if answer.text() == "1234"))
    assert window.table["y"].tolist() == [1234, 2345, 4001]


def test_long_work_shows_progress_and_can_be_cancelled(open_window, qtbot):
    window, stopped = open_window(), threading.Event()
    fit = window.fit

    def endless(progress):
        try:
            while not stopped.wait(0.005):
                progress(0.4)
        finally:
            stopped.set()

    window.workspace.load("open", endless)
    qtbot.waitUntil(window.status.work.isVisible)
    assert window.status.work.bar.value() == 40
    click(window.status.work.cancel)
    assert stopped.wait(5)
    assert (window.fit, window.menus.undo.isEnabled()) == (fit, False)


def test_scoring_another_file(open_window, tmp_path, monkeypatch):
    (new := tmp_path / "new.csv").write_text(text := "a,g,remark\n2,red,=1+1\n3,pink,ok\n")
    window = open_window(plane_data(), "y ~ a + g")
    window.menus.score.trigger()
    dialog = window.findChild(ScoringDialog)
    dialog.score(new)
    dialog.worker.wait()
    assert "“pink”" in dialog.notes.text()
    dialog.save(new)
    dialog.writer.wait()
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda _, __, proposed, kinds: (proposed, "")
    )
    click(dialog.save_button)
    dialog.writer.wait()
    assert "“pink”" in dialog.notes.text()
    saved = lx.read_table(tmp_path / "new predicted.csv")
    assert saved["predicted y"][0] == window.fit.predict({"a": [2], "g": ["red"]}).fit[0]
    assert (saved["remark"][0], new.read_text()) == ("'=1+1", text)


def test_inverse_prediction(open_window, qtbot):
    window = open_window(sample_path("cars"), "dist ~ speed")
    window.menus.calibrate.trigger()
    dialog = window.findChild(CalibrationDialog)
    dialog.readings.setPlainText("38 45 43\n1,5")
    found = window.fit.calibrate([38, 45, 43])
    qtbot.waitUntil(lambda: dialog.table.rowCount() == 2)
    assert cells(dialog.table)[0][2:4] == [f"{found.estimate:.2f}", f"{found.low:.2f}"]
    assert "decimal point" in dialog.notes.text()


def test_the_sheet_has_room_for_a_long_name_also_when_sorted(open_window):
    name = "flipper_length_in_mm"
    grid = open_window({name: [1, 2, 4], "y": [3, 1, 2]}, views=["data"]).view("data").grid
    needed = QFontMetrics(font(12, True)).horizontalAdvance(f"↑ {name}") + 12
    assert grid.columnWidth(0) >= needed > grid.columnWidth(1)
    click(grid.horizontalHeader().viewport(), QPoint(30, 10))
    assert grid.sheet.sorting == (name, False)
    assert grid.columnWidth(0) >= needed


def test_a_change_of_theme_leaves_nothing_behind_in_the_drop_downs(open_window):
    window, counts = open_window(), []
    for name in ("Dark", "Light", "Dark"):
        command(window, "View", "Theme", name)
        window.workspace.agenda.finish()
        counts.append(len(window.findChildren(QAbstractItemDelegate)))
    assert counts[0] == counts[2]


def test_unknowns_that_a_filter_hides_are_accounted_for(open_window):
    window = open_window({"x": [1, 2, 3, float("nan")], "y": [2, 4.1, 6, 5]}, "y ~ x", ["data"])
    type_into(window.view("data").filter, "x > 0")
    command(window, "Model", "Read off")
    dialog = window.findChild(CalibrationDialog)
    assert "filter hides" in dialog.prompt.text()
    type_into(window.view("data").filter, "y > 0")
    assert "filter hides" not in dialog.prompt.text()
    assert "1 row without x" in dialog.from_table.text()
