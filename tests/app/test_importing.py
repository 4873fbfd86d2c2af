import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QFileDialog, QPlainTextEdit

import linexplorer as lx
from linexplorer.document import columns
from linexplorer.document.source import Origin
from linexplorer_app.dialogs.importing import ImportDialog
from linexplorer_app.state import commands
from tests.app.driving import CONTROL, choose, click, drag, key, settle

CLEAN = "x,y\n1.5,2\n2.5,5\n4,6\n7,13\n8,14\n"
MESSY = "Field trial\nNorth station\nx;y;lot\n1,5;2;7\n2,5;5;3\n4;6;7\n7;13;3\n8;14;7\n"


@pytest.fixture
def file(tmp_path):
    def write(text, name="data.csv"):
        (path := tmp_path / name).write_text(text, encoding="utf-8")
        return path

    return write


def take(window, words):
    """Clicks one of the banner's answers."""
    window.workspace.worker.wait()
    settle()
    assert window.banner.isVisible()
    click(next(button for button in window.banner.answers if button.text() == words))
    window.workspace.worker.wait()
    settle()


def import_dialog(window):
    take(window, "Import options…")
    (dialog := window.findChild(ImportDialog)).worker.wait()
    return dialog


def refreshed(dialog, qtbot):
    with qtbot.waitSignal(dialog.worker.busy_changed):
        pass
    dialog.worker.wait()
    return dialog.preview


def ok(dialog):
    return dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)


def paste(window, text):
    QApplication.clipboard().setText(text)
    key(window, Qt.Key.Key_V, CONTROL)
    QApplication.clipboard().clear()


def test_a_clean_file_opens_without_a_word(open_window, file):
    window = open_window(file(MESSY, "messy.csv"))
    window.open(file(CLEAN))
    assert window.fit.formula == "y ~ x"
    settle()
    assert not window.banner.isVisible()
    assert not window.findChild(ImportDialog)
    assert not window.isWindowModified()


def test_a_messy_file_gets_one_line_and_a_live_preview(open_window, file, qtbot):
    window = open_window(file(MESSY), "y ~ x")
    assert window.banner.message.text() == "data.csv: Skipped 2 title rows; decimal comma."
    dialog = import_dialog(window)
    assert [dialog.preview.item(1, j).text() for j in range(3)] == ["1.5", "2", "7"]
    QTest.keyClicks(last := dialog.fields["last_row"], "x")
    assert refreshed(dialog, qtbot).rowCount() == 0
    assert dialog.notes.text() == "“Last row” must be a whole number, not “x”."
    assert not ok(dialog).isEnabled()
    last.selectAll()
    QTest.keyClicks(last, "7")
    assert refreshed(dialog, qtbot).rowCount() == 1 + 4
    choose(dialog.preview.cellWidget(0, 2), "text")
    refreshed(dialog, qtbot)
    assert len(window.table) == 5
    click(ok(dialog))
    assert window.table["x"].tolist() == [1.5, 2.5, 4, 7]
    assert window.table.column("lot").kind == "text"
    settle()
    window.menus.undo.trigger()
    assert len(window.table) == 5


def test_the_sheet_of_a_workbook_can_be_chosen(open_window, tmp_path, qtbot):
    book = pytest.importorskip("xlwt").Workbook()
    for name, scale in (("May", 1), ("June", 10)):
        sheet = book.add_sheet(name)
        for i, row in enumerate([("x", "y"), (1.5, scale), (2, 3 * scale), (4, 4 * scale)]):
            for j, value in enumerate(row):
                sheet.write(i, j, value)
    book.save(str(path := tmp_path / "book.xls"))
    dialog = import_dialog(window := open_window(path))
    choose(dialog.fields["sheet"], "June")
    assert refreshed(dialog, qtbot).item(1, 1).text() == "10"
    click(ok(dialog))
    assert window.table["y"].tolist() == [10, 30, 40]


@pytest.mark.parametrize(("reading", "last"), [("1234", 4001), ("1.234", 4.001)])
def test_an_ambiguous_number_is_asked_about(open_window, file, reading, last):
    window = open_window(file("x\ty\n1\t1,234\n2\t2,345\n3\t4,001\n"))
    assert window.fit is None
    take(window, reading)
    assert (window.table["y"][2], window.fit.n) == (last, 3)


def test_an_ambiguous_date_leads_to_the_options_too(open_window, file, qtbot):
    window = open_window(file("d,y\n03/04/2005,1\n04/05/2005,3\n05/07/2005,4\n"), "y ~ d")
    dialog = import_dialog(window)
    choose(dialog.fields["date_order"], "month first")
    assert refreshed(dialog, qtbot).item(1, 0).text() == "2005-03-04"
    click(ok(dialog))
    assert window.fit.n == 3
    settle()
    window.files.options.trigger()
    (dialog := window.findChildren(ImportDialog)[-1]).worker.wait()
    assert dialog.fields["date_order"].currentText() == "month first"


@pytest.mark.parametrize(("meaning", "n"), [("it means missing", 6), ("it is a value", 8)])
def test_a_code_is_asked_about_when_its_column_is_used(open_window, file, meaning, n):
    rows = (f"{i},{i * i},{-999 if i in (2, 5) else 20 + i % 3}\n" for i in range(8))
    window = open_window(file("x,y,z\n" + "".join(rows)), "y ~ x", ["scatter"])
    assert not window.banner.isVisible()
    drag(window.view("scatter"), 0, 0, -40)
    moved = window.table["y"][0]
    commands.change_formula(window.workspace, lambda _: "y ~ x + z")
    assert window.fit is None
    take(window, meaning)
    assert (window.fit.formula, window.fit.n, window.table["y"][0]) == ("y ~ x + z", n, moved)


def test_labels_that_differ_in_case_merge_with_one_click(open_window, file):
    text = "g,y\nred,1\nRed,2\nred,3\nblue,7\nblue,9\n"
    window = open_window(file(text), "y ~ g")
    assert len(window.fit.coef) == 3
    take(window, "Merge the labels")
    assert window.fit.coef == pytest.approx([8, -6])
    assert not window.banner.isVisible()
    window.files.replace_data(file(text + "blue,5\n", "next.csv"))
    assert window.fit.coef == pytest.approx([7, -5])
    settle()
    assert not window.banner.isVisible()


def test_pasting_as_new_data(open_window):
    window = open_window()
    fit = window.fit
    paste(window, " \n")
    assert (window.fit, "clipboard" in window.status.remark.text()) == (fit, True)
    paste(window, "größe\tpreis\r\n1,5\t3\r\n2,5\t5\r\n4\t8\r\n")
    assert window.fit.coef == pytest.approx([0, 2])
    assert window.table.columns == ["größe", "preis"]


def test_a_paste_that_cannot_be_read_leads_to_the_options(open_window, qtbot):
    paste(window := open_window(), "x~y\n1.5~3\n2.5~5\n4~8\n")
    dialog = import_dialog(window)
    dialog.fields["separator"].lineEdit().selectAll()
    QTest.keyClicks(dialog.fields["separator"], "~")
    assert refreshed(dialog, qtbot).columnCount() == 2
    click(ok(dialog))
    assert window.table["y"].tolist() == [3, 5, 8]


def test_replacing_the_data_keeps_the_analysis(open_window, file, monkeypatch):
    window = open_window(file(CLEAN), "y ~ x", ["scatter"])
    drag(window.view("scatter"), 1, 0, -40)
    key(window.view("scatter"), Qt.Key.Key_X)
    document = columns.with_computed(window.workspace.document, "twice", "2 * x")
    window.workspace.commit("set up", columns.with_filters(document, ["x < 10"]))
    commands.change_formula(window.workspace, lambda _: "y ~ twice")
    fit = window.fit
    window.files.replace_data(file("a,b\n1,2\n3,5\n4,4\n", "other.csv"))
    assert window.fit is fit
    assert "does not suit this analysis" in window.banner.message.text()

    path = file("y,x\n7,1\n13,2\n19,3\n25,4\n0,50\n", "next.csv")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    click(window.sidebar.replace)
    assert (window.fit.formula, window.fit.n) == ("y ~ twice", 4)
    assert window.fit.coef == pytest.approx([1, 3])
    take(window, "List them")
    listed = window.banner.findChild(QPlainTextEdit).toPlainText()
    assert "Row 2 was excluded" in listed
    assert "Row 2: y was set to" in listed


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_exporting(open_window, file, tmp_path, monkeypatch, ending):
    window = open_window(source := file(CLEAN), "y ~ x", ["scatter"])
    click(view := window.view("scatter"), view.position_of(4))
    commands.exclude_selection(window.workspace, "spilt")
    for path in (out := tmp_path / f"out.{ending}", source):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, p=path: (str(p), ""))
        key(window, Qt.Key.Key_E, CONTROL)
        window.session.writer.wait()
    table = lx.read_table(out)
    fitted = next(name for name in table.columns if name.startswith("fitted"))
    x, y = table["x"][:4], table["y"][:4]
    assert table[fitted][:4] == pytest.approx(np.polyval(np.polyfit(x, y, 1), x))
    assert table["exclusion"][4] == "excluded: spilt"
    assert source.read_text() == CLEAN
    assert "never written to" in window.banner.message.text()


def test_loading_can_be_cancelled(open_window, file, home, monkeypatch, qtbot):
    window, read, go_on = open_window(), Origin.read, threading.Event()
    fit, title = window.fit, window.windowTitle()
    monkeypatch.setattr(Origin, "read", lambda *given: go_on.wait(10) and read(*given))
    window.open(file(CLEAN))
    qtbot.waitUntil(window.status.work.isVisible)
    click(window.status.work.cancel)
    assert not window.status.work.isVisible()
    go_on.set()
    assert (window.fit, window.windowTitle()) == (fit, title)
    assert not (home / "recent.json").exists()


def test_the_whole_toolbar_fits_a_small_screen(open_window, file):
    window = open_window(file(MESSY))
    window.resize(1366, 700)
    settle()
    bar = window.menus.toolbar
    assert window.width() == 1366
    assert all(bar.widgetForAction(each).isVisible() for each in bar.actions() if each.isVisible())


def test_a_doubtful_column_is_not_exported_on_a_guess(open_window, file, tmp_path):
    window = open_window(file("x\ty\tz\n1\t2\t1,234\n2\t5\t2,345\n3\t6\t4,001\n"), "y ~ x")
    window.files.export_to(out := tmp_path / "out.csv")
    take(window, "1234")
    assert not out.exists()
    window.files.export_to(out)
    window.session.writer.wait()
    assert lx.read_table(out)["z"].tolist() == [1234, 2345, 4001]


@pytest.mark.parametrize(
    ("cells", "words", "expected"),
    [
        (["1,234", "2,345", "4,001", "3,500"], "1.234", [1.234, 2.345, 4.001, 3.5]),
        (
            ["01/02/1970", "02/02/1970", "03/01/1970", "01/01/1970"],
            "day first",
            [31, 32, 2, 0],
        ),
        (["3", "-999", "4", "8"], "it means missing", [3, np.nan, 4, 8]),
    ],
)
def test_a_saved_document_can_answer_its_question_without_the_file(
    open_window, file, tmp_path, cells, words, expected
):
    path = file("x\ty\tz\n" + "".join(f"{k}\t{k * k}\t{cell}\n" for k, cell in enumerate(cells)))
    open_window(path, "y ~ x").save(saved := tmp_path / "work.linx")
    path.unlink()
    window = open_window(saved, "y ~ z", ["data"])
    assert window.view("data").grid.sheet.text(0, 2, False) == cells[0]
    take(window, words)
    np.testing.assert_array_equal(window.table["z"], expected)
    assert window.fit.n == np.isfinite(expected).sum()
