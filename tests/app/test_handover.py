"""Reports, scripts and copies, from the command line and from the window."""

import csv
import io
import re
import shutil
import subprocess
import sys
from html import unescape
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QProgressDialog

from linexplorer_app.cli import main
from linexplorer_app.state import commands
from tests.app.driving import choose, click, drag, key
from tests.backend.handover.analyses import AWKWARD, write_csv
from tests.samples import sample_path

CARS = Path(sample_path("cars"))
SHIFTED = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


def clipboard():
    return QGuiApplication.clipboard().text()


@pytest.fixture
def awkward(tmp_path):
    rng = np.random.default_rng(1)
    write_csv(path := tmp_path / "odd.csv", {name: rng.normal(size=20) for name in AWKWARD[:5]})
    return [str(path), "`<b>x</b>` ~ ."]


@pytest.fixture
def save_as(monkeypatch):
    def answer(path):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        return path

    return answer


def test_code_never_imports_qt_and_reads_the_file_where_it_was_named():
    program = (
        "import sys; from linexplorer_app.cli import main; status = main(sys.argv[1:]);"
        "sys.exit(status or any('Qt' in name for name in sys.modules))"
    )
    arguments = ["code", CARS, "dist ~ speed", "--language", "R"]
    script = subprocess.check_output([sys.executable, "-c", program, *arguments], text=True)
    assert "lm(dist ~ speed" in script
    assert CARS.as_posix() in script


def test_a_page_has_its_plots_and_loads_nothing(qapp, awkward, tmp_path):
    target = tmp_path / "a.html"
    assert main(["report", *awkward, "-o", str(target)]) == 0
    page = target.read_text(encoding="utf-8")
    assert page.count("<svg") == 5
    assert not re.search(r'<script|<link|@import|url\((?!#)|(src|href)="(?!data:|#)', page)
    assert str(tmp_path) not in page
    assert "<b>x</b>" not in page
    assert all(name in unescape(page) for name in AWKWARD[:5])


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler is not installed")
def test_a_pdf_has_real_text_and_its_plots(qapp, awkward, tmp_path, capsys):
    target = tmp_path / "a.pdf"
    assert main(["report", *awkward, "-o", str(target)]) == 0
    text = subprocess.check_output(["pdftotext", "-layout", target, "-"], text=True)
    assert all(name in text for name in [*AWKWARD[:5], "20 rows of 5 columns"])
    assert subprocess.check_output(["pdfimages", "-list", target], text=True).count(" rgb ") == 5


@pytest.mark.parametrize(("name", "cause"), [("a.doc", ".html or .pdf"), ("no/a.html", "written")])
def test_a_report_that_cannot_be_written_says_why(qapp, name, cause, tmp_path, capsys):
    assert main(["report", str(CARS), "dist ~ 1", "-o", str(tmp_path / name)]) == 2
    assert cause in capsys.readouterr().err


def test_the_menus_report_discloses_a_drag(open_window, qtbot, save_as, tmp_path):
    window = open_window(CARS, "dist ~ speed", views=["scatter"])
    drag(window.view("scatter"), 48, 0, 40)
    target = save_as(tmp_path / "cars.html")
    window.handover.report.trigger()
    assert not target.exists()
    qtbot.waitUntil(target.exists, timeout=30_000)
    page = target.read_text(encoding="utf-8")
    assert "1 row moved or edited in dist:</b> row 49." in page
    assert "<svg" in page


def test_cancelling_a_report_writes_nothing(open_window, monkeypatch, tmp_path):
    window = open_window(CARS, "dist ~ speed", views=["scatter"])
    monkeypatch.setattr(QProgressDialog, "wasCanceled", lambda _: True)
    window.handover.report_to(tmp_path / "cars.pdf")
    window.session.writer.wait()
    assert not list(tmp_path.iterdir())


def test_the_script_is_shown_followed_copied_and_saved(open_window, save_as, tmp_path):
    window = open_window(CARS, "dist ~ speed", views=["scatter"])
    window.handover.script.trigger()
    dialog = window.handover.script_dialog
    dialog.worker.wait()
    assert 'pd.read_csv("cars.csv"' in dialog.text.toPlainText()
    choose(dialog.language, "R")
    drag(window.view("scatter"), 48, 0, 40)
    dialog.worker.wait()
    click(dialog.copy)
    assert "data$dist[49] <- " in clipboard()
    target = save_as(tmp_path / "cars.R")
    click(dialog.save)
    dialog.worker.wait()
    assert target.read_text() == clipboard()


def test_a_script_that_holds_deleted_rows_says_so(open_window, tmp_path, capsys):
    window = open_window(CARS, "dist ~ speed")
    window.workspace.set(selection=np.array([3, 4]))
    window.workspace.flush()
    commands.delete_selection(window.workspace)
    window.save(saved := tmp_path / "cars.linx")
    assert main(["code", str(saved)]) == 0
    for text in capsys.readouterr():
        assert "It includes 2 deleted or filtered rows." in text


def test_the_menu_copies_the_coefficients_and_the_equation(open_window):
    window = open_window(CARS, "dist ~ speed", views=["scatter"])
    window.handover.tables["spreadsheet cells"].trigger()
    _, *rows = csv.reader(io.StringIO(clipboard()), "excel-tab")
    assert [float(row[1]) for row in rows] == pytest.approx(window.fit.coef, rel=1e-10)
    window.handover.equations["LaTeX"].trigger()
    assert r"(3.93 \pm 0.42)" in clipboard()


def test_keys_copy_a_table_or_the_cells_selected_in_it(open_window):
    table = open_window(CARS, "dist ~ speed", views=["summary"]).view("summary").table
    table.setFocus()
    key(table, Qt.Key.Key_M, SHIFTED)
    assert clipboard().startswith("| Term ")
    key(table, Qt.Key.Key_L, SHIFTED)
    assert r"speed & $3.932$" in clipboard()
    key(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert clipboard().startswith("Term\tEstimate\t")
    click(table.viewport(), table.visualItemRect(table.item(0, 1)).center())
    key(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert clipboard() == "-17.58"
