from tests.app.test_start import imported_by

IDLE = """
from PySide6.QtTest import QTest
from linexplorer_app import explore
from linexplorer_app.window import main_window
from tests.app.driving import finish_work
main_window.IDLE_MILLISECONDS = 10
window = explore(block=False)
QTest.qWait(50)
finish_work(window)
window.shut_down()
"""


def test_an_idle_window_imports_what_a_formula_or_a_sample_will_need():
    assert {"lark", "polars"} <= set(imported_by(IDLE))
