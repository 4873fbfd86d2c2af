import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QScreen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

from linexplorer_app import launch, theme
from linexplorer_app.view import View
from linexplorer_app.views import VIEWS
from linexplorer_app.window.main_window import MainWindow
from linexplorer_app.window.presenting import zoom_for
from tests.app.driving import (
    CONTROL,
    click,
    drag,
    has_colour,
    hold,
    is_near,
    key,
    pixels,
    plane_data,
    settle,
    type_into,
)

DATA = plane_data()
Key = Qt.Key


def present(window):
    key(window, Key.Key_F5)
    window.resize(1024, 768)
    settle()


def boxes(window):
    settle()
    return {v.name: QRect(v.mapTo(window, QPoint()), v.size()) for v in window.docks.on_screen}


def dot_area(view, row):
    at = view.position_of(row)
    patch = pixels(view)[at.y() - 12 : at.y() + 13, at.x() - 12 : at.x() + 13]
    return (patch == (0x00, 0x72, 0xB2)).all(axis=2).sum()


@pytest.mark.parametrize("leaving", [Key.Key_F5, Key.Key_Escape])
def test_one_key_in_and_one_key_out(open_window, leaving):
    window = open_window({"x": [1, 2, 3, 4], "y": [1, 5, 2, 6]}, "y ~ x", ["scatter"])
    view = window.view("scatter")
    view.setFocus()
    before = dot_area(view, 1)
    key(window, Key.Key_F5)
    assert window.isFullScreen()
    assert window.sidebar.isHidden()
    assert dot_area(view, 1) > 2 * before
    key(view, leaving)
    assert not window.isFullScreen()
    assert window.sidebar.isVisible()
    assert window.workspace.snapshot.zoom == 1


@pytest.mark.parametrize("name", ["scatter", "plane"])
def test_points_stay_under_the_mouse(open_window, name):
    window = open_window(DATA, "y ~ a + b" if name == "plane" else "y ~ a", [name])
    present(window)
    view = window.view(name)
    end = hold(view, 4, 0, -40)
    assert is_near(view.position_of(4), end)
    assert has_colour(view, end, theme.LIGHT.selection)
    key(view, Key.Key_Escape)  # which only cancels the drag
    assert window.workspace.snapshot.zoom == 1.5
    drag(view, 4, 0, -20)
    assert np.flatnonzero(window.table["y"] != DATA["y"]).tolist() == [4]


def test_tables_grow_and_are_not_cut(open_window):
    window = open_window(DATA, "y ~ a + b", ["summary", "data"])
    table, grid = window.view("summary").table, window.view("data").grid

    def sizes():
        """Of a column's text: the gaps between the summary's columns give way to narrowness."""
        widths = table.sizeHintForColumn(1), grid.columnWidth(1)
        return [table.rowHeight(0), grid.rowHeight(0), *widths]

    before = sizes()
    present(window)
    assert (np.divide(sizes(), before) > 1.15).all()
    assert table.horizontalScrollBar().maximum() == 0
    assert table.font().pixelSize() >= 16


@pytest.mark.parametrize(("screen", "size"), [((1024, 768), 12), ((1920, 1080), 16)])
def test_menus_grow_and_the_side_panel_where_there_is_room(open_window, monkeypatch, screen, size):
    monkeypatch.setattr(QScreen, "size", lambda _: QSize(*screen))
    window = open_window()
    field, menu, width = window.sidebar.model.response, window.files, window.sidebar.width()
    for which in (Key.Key_F5, Key.Key_F9):
        key(window, which)
    menu.ensurePolished()
    assert menu.font().pixelSize() >= 15
    assert field.font().pixelSize() == size
    assert window.sidebar.width() == round(width * size / 12)
    key(window, Key.Key_F5)
    assert menu.font().pixelSize() == field.font().pixelSize() == 12
    assert window.sidebar.width() == width


def test_the_side_panel_and_the_tools_are_within_reach(open_window):
    window = open_window(DATA, "y ~ a")
    present(window)
    toolbar = window.menus.toolbar
    assert toolbar.sizeHint().width() <= 1024
    key(window, Key.Key_F9)
    assert window.sidebar.isVisible()
    click(window.menuBar().cornerWidget().findChild(QToolButton))
    assert window.sidebar.isHidden()


def test_larger_type_without_presenting(open_window):
    window = open_window(DATA, "y ~ a", ["scatter"])
    for which in (Key.Key_Minus, Key.Key_Plus, Key.Key_Plus, Key.Key_Minus):
        key(window, which, CONTROL)
    assert window.workspace.snapshot.zoom == 1.25


def test_every_screen_shows_about_the_same():
    screens = (1024, 768), (1280, 720), (1920, 1080), (3840, 2160)
    assert [zoom_for(QSize(*screen)) for screen in screens] == [1.5, 1.5, 2, 4]


@pytest.mark.parametrize("how", ["button", "double click", "key"])
def test_maximising_and_restoring(open_window, how):
    window = open_window(DATA, "y ~ a")
    view, before = window.view("residuals"), boxes(window)
    bar = view.parent().titleBarWidget()
    view.setFocus()
    toggle = {
        "button": lambda: click(bar.findChildren(QToolButton)[-2]),
        "double click": lambda: QTest.mouseDClick(
            bar, Qt.MouseButton.LeftButton, pos=QPoint(20, 9)
        ),
        "key": lambda: key(window, Key.Key_F11),
    }[how]
    toggle()
    assert list(boxes(window)) == ["residuals"]
    assert view.width() == window.docks.width()
    toggle()
    after = boxes(window)
    assert list(after) == list(before)
    assert all(is_near(after[name].center(), before[name].center()) for name in before)
    assert window.docks.layout_name == "Explore"


def test_the_others_come_back_when_a_maximised_view_is_closed(open_window):
    window = open_window(DATA, "y ~ a", ["scatter", "qq", "summary"])
    window.docks.maximise("qq")
    window.view("qq").parent().close()
    assert list(boxes(window)) == ["scatter", "summary"]


def test_a_maximised_line_becomes_a_maximised_plane(open_window):
    window = open_window(DATA, "y ~ a")
    window.docks.maximise("scatter")
    type_into(window.sidebar.model.formula, "y ~ a + b")
    assert list(boxes(window)) == ["plane"]
    window.docks.maximise(None)
    assert len(boxes(window)) == 4


def test_a_document_remembers_what_is_maximised_and_what_lies_behind(open_window, tmp_path):
    window = open_window(DATA, "y ~ a", ["scatter", "qq"])
    window.docks.maximise("qq")
    window.save(tmp_path / "a.linx")
    again = open_window(tmp_path / "a.linx")
    assert list(boxes(again)) == ["qq"]
    key(again, Key.Key_F11)
    assert [box.width() for box in boxes(again).values()] == pytest.approx([570, 570], abs=20)


def test_no_title_bar_forces_a_view_wide_or_hides_a_control(open_window):
    window = open_window(DATA, "y ~ a + b + g", [view.name for view in VIEWS])
    window.resize(1024, 1400)
    settle()
    assert window.width() == 1024
    for view in window.docks.on_screen:
        bar = view.parent().titleBarWidget()
        shown = [control.geometry() for control in view.controls if control.isVisible()]
        assert all(bar.rect().contains(box) for box in shown), view.name
        assert not any(a.intersects(b) for k, a in enumerate(shown) for b in shown[:k]), view.name


def test_cleared_docks_start_afresh(open_window):
    window = open_window(plane_data(50_000), "y ~ a", ["scatter", "qq"])
    window.view("scatter").remembered["means"].trigger()
    window.docks.maximise("qq")
    window.docks.clear()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert window.findChildren(View) == []
    assert not window.view("scatter").remembered["means"].isChecked()
    drag(window.view("scatter"), 3, 0, -20)


def test_the_program_ends_when_the_last_of_its_windows_is_closed(open_window):
    bystander = open_window(DATA, "y ~ a", [])
    second = MainWindow(bystander.workspace.document, [])

    def move_to_the_second():
        second.show()
        first.close()
        QTimer.singleShot(50, second.close)

    first = launch.explore(DATA, "y ~ a", [], block=False)
    QTimer.singleShot(0, move_to_the_second)
    launch._run_until_closed(first)
    assert (second.isVisible(), bystander.isVisible()) == (False, True)
    first.deleteLater()
    second.deleteLater()
