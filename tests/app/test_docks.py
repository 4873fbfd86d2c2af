"""Views can be rearranged, by a key or by a result that arrives, while the mouse is on a dock."""

import pytest
from PySide6.QtCore import QPoint

from tests.app.sturdiness.hands import Mouse, pause

CHANGES = {
    "layout": lambda docks: docks.use_layout("Loss"),
    "one view": lambda docks: docks.side_by_side(["summary"]),
    "clear": lambda docks: docks.clear(),
    "open": lambda docks: docks.open("qq"),
    "close": lambda docks: docks.toggle("residuals"),
    "maximise": lambda docks: docks.maximise("scatter"),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("held", ["separator", "title", "nothing"])
def test_a_change_in_mid_drag_ends_the_drag(open_window, held, change):
    docks = open_window().docks
    dock = docks.open("residuals").parentWidget()
    pause()
    mouse = Mouse(docks, dock.pos() + QPoint(120, 10 if held == "title" else -2))
    mouse.move(QPoint(1, 0))
    if held != "nothing":
        mouse.press()
        for _ in range(3):
            mouse.move(QPoint(-10, -20))
            pause(10)
    CHANGES[change](docks)
    pause()
    names = docks.open_names
    for _ in range(3):
        mouse.move(QPoint(-10, -20))
        pause(10)
    mouse.release()
    pause(20)
    assert docks.open_names == names
    assert not any(view.parentWidget().isFloating() for view in docks.on_screen)
