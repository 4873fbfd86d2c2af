"""The time and the size of figures, and what presenting adds to a frame.

python -m tests.benchmarks.figures [--rows N ...]
"""

import argparse
import os
import tempfile
import time

import numpy as np

from linexplorer_app import explore
from linexplorer_app.figures.offstage import pictures_of, start_without_display
from tests.app.driving import plane_data
from tests.benchmarks.frames import drag, settle

NAMES = ["scatter", "plane", "residuals", "qq"]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--rows", type=int, nargs="+", default=[200, 1000, 1_000_000])
    given = parser.parse_args()
    start_without_display()
    for n in given.rows:
        window = explore(plane_data(n), "y ~ a + b", NAMES, block=False)
        window.resize(1024, 768)
        settle()
        print(f"{n:,} rows: {', '.join(NAMES)}")
        for kind in ("svg", "pdf", "png"):
            start = time.process_time()
            pictures = pictures_of(window.workspace.snapshot.study, NAMES, kind).values()
            seconds, size = time.process_time() - start, sum(len(p.content) for p in pictures)
            print(f"  {kind}: {seconds:.2f} s of processor time, {size / 1000:,.0f} kB")
        for zoom in (1.0, 1.5):
            window.workspace.set(zoom=zoom)
            settle()
            view = window.view(NAMES[0])
            _, times, _ = drag(view, view.position_of(3))
            print(f"  a frame of a drag at zoom {zoom}: {np.median(times):.1f} ms")
        window.shut_down()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["LINEXPLORER_HOME"] = home
        main()
