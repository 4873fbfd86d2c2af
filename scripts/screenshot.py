"""Takes the README's picture of the window: python -m scripts.screenshot"""

import os
import tempfile

from PySide6.QtTest import QTest

from linexplorer_app import explore
from tests.app.driving import hold

with tempfile.TemporaryDirectory() as home:
    os.environ["LINEXPLORER_HOME"] = home
    window = explore(block=False)
    window.resize(1360, 820)
    QTest.qWait(500)
    hold(window.view("scatter"), int(window.table["x"].argmax()), -20, 170)
    QTest.qWait(300)
    window.grab().save("docs/window.png")
    window.shut_down()
