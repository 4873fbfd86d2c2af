"""A chemist's week, from the workbook to the report, and on to the next workbook."""

import shutil
import subprocess

import numpy as np
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from scipy import stats

from linexplorer_app.dialogs.calibration import CalibrationDialog
from tests.app.driving import CONTROL, cells, choose, click, key, press_button
from tests.app.jobs import hands
from tests.app.jobs.files import UNKNOWNS, write_workbook
from tests.app.jobs.hands import command, naming, rest

SPOILED, REASON = 13, "Air bubble in the injector"


class Line:
    """The line under weights 1/x², from the textbook's formulas."""

    def __init__(self, rows):
        self.x, self.y = np.array([row[1:] for row in rows if row[1] and row[2] != "<LOD"]).T
        columns = np.column_stack([1 / self.x, np.ones(len(self.x))])
        self.coef, (self.rss,), *_ = np.linalg.lstsq(columns, self.y / self.x)
        self.df = len(self.x) - 2
        self.unscaled = np.linalg.inv(columns.T @ columns)

    def lack_of_fit_p(self):
        groups = [self.y[self.x == x] / x for x in np.unique(self.x)]
        pure, df = sum(len(g) * g.var() for g in groups), len(self.x) - len(groups)
        return stats.f.sf((self.rss - pure) / (self.df - df) / (pure / df), self.df - df, df)

    def read_off(self, readings):
        """The ends solve (ȳ − a − bx)² = t²σ²(x²/m + v₀₀ + 2v₀₁x + v₁₁x²)."""
        (a, b), v = self.coef, self.unscaled
        k, gap = stats.t.ppf(0.975, self.df) ** 2 * self.rss / self.df, np.mean(readings) - a
        square = b * b - k * (1 / len(readings) + v[1, 1])
        ends = np.roots([square, -2 * (b * gap + k * v[0, 1]), gap * gap - k * v[0, 0]])
        return [gap / b, *np.sort(ends)]


def expected_unknowns(line, rows):
    return {name: line.read_off([y for k, _, y in rows if k == name]) for name in UNKNOWNS}


def open_unknowns(window):
    command(window, "Model", "Read off unknowns")
    return window.findChild(CalibrationDialog)


def assert_copies(dialog, expected):
    press_button(dialog, "Copy the table")
    header, *lines = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    assert header[2] == "Concentration (ng/mL)"
    assert [line[0] for line in lines] == list(expected)
    found = np.array([line[2:5] for line in lines], float)
    assert_allclose(found, list(expected.values()), rtol=1e-9)


def text_of(path):
    return " ".join(subprocess.check_output(["pdftotext", "-layout", path, "-"], text=True).split())


def test_a_calibration(open_window, tmp_path):
    rows = write_workbook(first := tmp_path / "week 14.xlsx", 1, 1520, SPOILED)
    window = open_window()
    with naming(first):
        command(window, "File", "Open…")
    hands.come_back(window)
    assert window.fit.formula == "`Peak area` ~ Concentration"
    summary = window.view("summary")
    assert "“<LOD”" in summary.describe()

    choose(window.sidebar.model.weights, "1/Concentration^2")
    assert f"Lack of fit p = {Line(rows).lack_of_fit_p():.4f}" in summary.describe()

    residuals = window.view("residuals")
    hands.right_click(residuals, residuals.position_of(SPOILED))
    hands.pick("Exclude with a reason")
    hands.answer(window, REASON)
    line = Line(rows[:SPOILED] + rows[SPOILED + 1 :])
    assert_allclose(window.fit.coef, line.coef)
    assert f"Lack of fit p = {line.lack_of_fit_p():.4f}" in summary.describe()

    dialog, expected = open_unknowns(window), expected_unknowns(line, rows)
    assert_copies(dialog, expected)
    assert [row[0] for row in cells(dialog.table) if row[-1] == "extrapolated"] == ["P-104"]
    QApplication.clipboard().setText("Rerun\t9100\t9240\t9175\n")
    key(dialog.readings, Qt.Key.Key_V, CONTROL)
    hands.until(lambda: dialog.table.rowCount() == 7)
    assert_copies(dialog, expected := expected | {"Rerun": line.read_off([9100, 9240, 9175])})
    shown = cells(dialog.table)
    hands.dismiss(dialog)

    with naming(report := tmp_path / "report.pdf"):
        command(window, "Share", "Report")
    hands.until(report.exists)
    if shutil.which("pdftotext"):
        text = text_of(report)
        assert f"1 row excluded (“{REASON}”): row {SPOILED + 1}." in text
        assert (
            f"Excluded {' '.join(window.fit.model.inputs)} {window.table.name_of_row(SPOILED)}"
            in text
        )
        assert f"p = {line.lack_of_fit_p():.4f}" in text
        assert all(" ".join(row).strip() in text for row in shown)

    with naming(saved := tmp_path / "caffeine.linx"):
        command(window, "File", "Save")
    window = open_window(saved)
    dialog = open_unknowns(window)
    assert_copies(dialog, expected)

    rows = write_workbook(second := tmp_path / "week 15.xlsx", 2, 1475)
    with naming(second):
        click(window.sidebar.replace)
    rest(window)
    assert_allclose(window.fit.coef, (line := Line(rows)).coef)
    assert_copies(dialog, expected_unknowns(line, rows))
    assert "Set aside 2 edits" in window.banner.message.text()

    command(window, "Edit", "Undo")
    assert window.fit.n == 22
    assert_copies(dialog, expected)
