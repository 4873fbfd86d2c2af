import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QToolButton,
)

import linexplorer as lx
from linexplorer.export import tables
from linexplorer.export.glossary import explain, meanings
from linexplorer_app.dialogs.palette import Palette, commands_in
from linexplorer_app.views import VIEWS
from tests.app.driving import CONTROL, key, plane_data, settle, type_into
from tests.app.jobs.hands import come_back, command

DATA = plane_data()


def test_a_command_is_found_by_typing_and_shows_its_key(open_window):
    window = open_window(DATA, "y ~ a")
    key(window, Qt.Key.Key_K, CONTROL)
    palette = window.findChild(Palette)
    QTest.keyClicks(palette.search, "diagn")
    first = palette.list.topLevelItem(0)
    assert [first.text(k) for k in range(3)] == ["Diagnose", "View", "Ctrl+3"]
    palette.search.clear()
    QTest.keyClicks(palette.search, "residuals as")
    key(palette.search, Qt.Key.Key_Down)
    key(palette.search, Qt.Key.Key_Return)
    assert window.view("scatter").shows.squares.isChecked()


def test_one_key_goes_round_the_views(open_window):
    window = open_window(DATA, "y ~ a", ["scatter", "summary", "data"])
    visited = []
    for _ in range(4):
        key(window, Qt.Key.Key_F6)
        visited.append(window.docks.current.name)
    assert visited == ["scatter", "summary", "data", "scatter"]


def test_every_control_has_a_name_and_every_view_a_description(open_window):
    window = open_window(None, None, [view.name for view in VIEWS])
    settle()
    unnamed = [
        each
        for kind in (
            QComboBox,
            QLineEdit,
            QPlainTextEdit,
            QSlider,
            QAbstractItemView,
            QAbstractButton,
        )
        for each in window.findChildren(kind)
        if each.isVisible() and not isinstance(each, QHeaderView)
        if not isinstance(each.parent(), QComboBox | QAbstractItemView)
        if not (
            each.accessibleName() or each.property("text") or each.objectName().startswith("qt_")
        )
    ]
    assert [(type(each).__name__, type(each.parent()).__name__) for each in unnamed] == []
    assert [view.name for view in window.docks.on_screen if not view.accessibleDescription()] == []


def test_every_statistic_in_the_tables_is_explained():
    fit = lx.fit("y ~ a + g", DATA)
    shown = [tables.coefficient_table(fit.inference, 4)]
    shown += [
        make(fit, 4) for make in (tables.anova_table, tables.collinearity_table, tables.row_table)
    ]
    names = [name for table in shown for name in table.header[1:]]
    names += [*tables.headline(fit.inference, 4), *(r[0] for r in tables.checks_table(fit, 4).rows)]
    assert [name for name in names if len(explain(name)) != 1] == []
    assert all(sentence.endswith(".") and ". " not in sentence for sentence in meanings().values())


def test_a_statistic_in_a_plot_is_explained_where_it_stands(open_window):
    view = open_window(DATA, "y ~ a", ["scatter"]).view("scatter")
    assert "share of the variation" in view.explanation_at(QPoint(25, 33))
    assert view.explanation_at(view.rect().center()) == ""


@pytest.mark.parametrize("width", [1024, 1366])
def test_the_toolbar_fits(open_window, width):
    window = open_window()
    window.resize(width, 700)
    settle()
    assert window.width() == width
    assert not window.menus.toolbar.findChild(QToolButton, "qt_toolbar_ext_button").isVisible()


def test_no_two_commands_share_a_key(open_window):
    actions = {each for _, each in commands_in(open_window().menuBar().actions())}
    keys = [key.toString() for each in actions for key in each.shortcuts()]
    assert sorted(keys) == sorted(set(keys))


def test_the_list_of_commands_outlives_the_views(open_window):
    window = open_window(DATA, "y ~ a")
    key(window, Qt.Key.Key_K, CONTROL)
    window.docks.clear()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    palette = window.findChild(Palette)
    QTest.keyClicks(palette.search, "residuals as")
    assert palette.list.topLevelItemCount() == 0


def search(window, words):
    key(window, Qt.Key.Key_K, CONTROL)
    palette = next(each for each in window.findChildren(Palette) if each.isVisible())
    QTest.keyClicks(palette.search, words)
    return palette


def run(window, words):
    key(search(window, words).search, Qt.Key.Key_Return)
    come_back(window)


def test_the_drop_downs_are_among_the_commands(open_window):
    window = open_window(DATA, "y ~ a + b")
    for words in ("robust hc2", "log response", "interaction", "analysis of variance"):
        run(window, words)
    assert (window.fit.model.formula, window.fit.model.se) == ("log(y) ~ a + b + a:b", "HC2")
    assert window.view("summary").shown.currentText() == "Analysis of variance"


def test_commands_are_found_by_the_words_of_the_trade(open_window):
    window = open_window(DATA, "y ~ a")
    wanted = {"stepwise": "Subsets", "pdf": "Report", "score": "Predict other", "calibr": "Read"}
    for words, name in wanted.items():
        palette = search(window, words)
        assert palette.list.topLevelItem(0).text(0).startswith(name)
        assert not palette.nothing.isVisible()
        key(palette, Qt.Key.Key_Escape)
        come_back(window)
    assert search(window, "frobnicate").nothing.isVisible()


def test_the_filter_is_a_key_away_and_its_example_can_be_typed_as_it_is(open_window):
    days = np.datetime64("2024-03-01") + np.array([5, 1, 6, 7, 8, 9])
    data = {"y": [1, 3, 2, 5, 4, 7], "sold on": days, "the site": list("nnnsnn")}
    window = open_window(data, "y ~ `sold on`")
    key(window, Qt.Key.Key_F, CONTROL)
    example = (field := window.focusWidget()).placeholderText().removeprefix("such as ")
    assert example == '`the site` == "n" & `sold on` >= "2024-03-06"'
    type_into(field, example)
    assert window.fit.n == 4


def test_a_computed_column_is_added_from_the_menu(open_window):
    window = open_window(DATA, "y ~ a")
    command(window, "Edit", "Add a computed")
    prompt = QApplication.activeModalWidget()
    assert all(each.icon().isNull() for each in prompt.findChildren(QPushButton))
    type_into(prompt.fields[1], "2 * a")
    assert window.table["new"].tolist() == (2 * DATA["a"]).tolist()
