"""Frames of the loss and likelihood views, as a ratio to the budget of `frames`.

python -m tests.benchmarks.loss [--rows N ...] [--formula FORMULA]
"""

import argparse
import os
import tempfile

import numpy as np
from PySide6.QtWidgets import QApplication

from linexplorer_app import explore
from tests.app.driving import handle_at
from tests.benchmarks.frames import FRAMES, budget, drag, settle, timed


def gestures(window):
    scatter, loss = window.view("scatter"), window.view("loss")
    yield "a row in scatter", drag(scatter, scatter.position_of(3))[1]
    yield "the point in loss", drag(loss, handle_at(loss, "Your line"))[1]
    loss.bowl.trigger()
    loss.descent.trigger()
    yield "in the bowl, with descent", drag(loss, handle_at(loss, "Your line"))[1]
    window.workspace.undo()
    window.workspace.undo()
    loss.descent.trigger()
    loss.bowl.trigger()
    window.docks.use_layout("Likelihood")
    settle()
    view = window.view("likelihood")
    yield "a row in likelihood", drag(view, view.position_of(3))[1]
    yield "the line in likelihood", drag(view, handle_at(view, "Your line, handle 1"))[1]
    track = view.slider.track
    track.setSliderDown(True)
    yield "the σ slider", [timed(lambda k=k: track.setValue(30 + k)) for k in range(FRAMES)]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--rows", type=int, nargs="+", default=[200, 1_000_000])
    parser.add_argument("--formula", default="y ~ a")
    given = parser.parse_args()
    QApplication([]).setStyle("Fusion")
    allowed = budget()
    print(f"budget: {allowed:.1f} ms\n{'rows':>9}  {'drag':<28}median    95th")
    for n in given.rows:
        a, b, noise = np.random.default_rng(n).normal(size=(3, n))
        data = {"a": 2 + a, "b": b, "y": 3 + a - b + noise}
        window = explore(data, given.formula, ["scatter", "loss"], block=False)
        window.resize(1400, 900)
        settle()
        for gesture, times in gestures(window):
            middle, worst = np.percentile(times, [50, 95]) / allowed
            print(f"{n:>9,}  {gesture:<28}{middle:>6.2f}{worst:>8.2f}")
        window.shut_down()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["LINEXPLORER_HOME"] = home
        main()
