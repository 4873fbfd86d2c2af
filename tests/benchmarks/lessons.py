"""How long stepping to each scene of the bundled lessons holds the window, painting included.

python -m tests.benchmarks.lessons
"""

import statistics
import time

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linexplorer.lessons import files
from linexplorer_app import explore
from linexplorer_app.figures.offstage import start_without_display

READING = 400  # milliseconds on each scene


def main():
    start_without_display()
    window = explore(block=False)
    window.resize(1366, 768)
    teaching = window.teaching
    for title, path in files.bundled().items():
        teaching.open(path)
        teaching.reader.wait()
        costs = []
        while teaching.next.isEnabled():
            QTest.qWait(READING)
            start = time.thread_time()
            teaching.next.trigger()
            QApplication.processEvents()
            costs.append(1000 * (time.thread_time() - start))
        print(f"{title:52} median {statistics.median(costs):4.0f} ms, most {max(costs):4.0f} ms")
    window.shut_down()


if __name__ == "__main__":
    main()
