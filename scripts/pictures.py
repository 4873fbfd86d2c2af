"""Remakes the manual's pictures in real windows, by mouse events: python -m scripts.pictures"""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from scipy.spatial import KDTree

from linexplorer.lessons.files import bundled
from linexplorer_app import explore
from tests.app.driving import drag_handle, move, pixels, press, press_button, release
from tests.app.lessons.playing import finish
from tests.samples import sample_path

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"
SIZE = 1280, 760
FRAMES, FRAME_TIME = 44, 70  # milliseconds
POINTER = [(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)]


@contextmanager
def opened(sample=None, formula=None, layout="Explore", size=SIZE, side_panel=False):
    """With a home of its own, or it would offer to recover the last window's work."""
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"LINEXPLORER_HOME": home, "QT_QPA_PLATFORM": "offscreen"}
        window = explore(sample and sample_path(sample), formula, block=False)
        window.resize(*size)
        if not side_panel:
            window.presenting.side_panel.trigger()
        window.menus.layouts[layout].trigger()
        come_to_rest(window)
        yield window
        window.shut_down()


def come_to_rest(window):
    QTest.qWait(600)
    finish(window)


def photograph(window):
    return Image.fromarray(pixels(window).astype("uint8"))


def palette_of(image):
    """The commonest colours exactly, and from an octree those of thin lines and small marks."""
    commonest = [colour for _, colour in sorted(image.getcolors(2**24), reverse=True)[:64]]
    others = image.quantize(191, Image.Quantize.FASTOCTREE).getpalette()
    return np.vstack([commonest, np.reshape(others, (-1, 3))]).astype(np.uint8)


def in_colours(image, palette):
    packed = np.asarray(image) @ [2**16, 2**8, 1]
    _, first, which = np.unique(packed, return_index=True, return_inverse=True)
    nearest = KDTree(palette).query(np.reshape(image, (-1, 3))[first])[1]
    reduced = Image.fromarray(nearest[which].astype(np.uint8))
    reduced.putpalette(palette.tobytes())
    return reduced


def keep(window, name):
    come_to_rest(window)
    image = photograph(window)
    in_colours(image, palette_of(image)).save(FOLDER / f"{name}.png", optimize=True)


def animate_a_drag():
    """Up and back in a loop, so that the last frame leads to the first."""
    with opened(size=(1060, 640)) as window:
        view, frames = window.view("scatter"), []
        press(view, start := view.position_of(int(window.table["x"].argmin())))
        move(view, start + QPoint(0, -20))
        for turn in np.linspace(0, 2 * np.pi, FRAMES, endpoint=False):
            rise = (1 - np.cos(turn)) / 2
            move(view, at := start + QPoint(round(-25 * np.sin(turn)), round(-8 - 180 * rise)))
            frames.append(image := photograph(window))
            x, y = view.mapTo(window, at).toTuple()
            outline = [(x + right, y + down) for right, down in POINTER]
            ImageDraw.Draw(image).polygon(outline, "black", "white")
        release(view, start)
    palette = palette_of(frames[FRAMES // 2])
    first, *rest = (in_colours(frame, palette) for frame in frames)
    first.save(FOLDER / "drag.gif", save_all=True, append_images=rest, duration=FRAME_TIME, loop=0)


def take_the_tour():
    with opened(layout="Guess the line") as window:
        drag_handle(window.view("scatter"), "Your line, handle 2", 0, -70)
        press_button(window, "Reveal the fit")
        keep(window, "guess")
    with opened("trees", "Volume ~ Girth + Height", side_panel=True) as window:
        keep(window, "plane")
    with opened("engel", "foodexp ~ income", "Diagnose") as window:
        keep(window, "diagnose")
    with opened(layout="Sampling") as window:
        press_button(window, "1,000")
        keep(window, "sampling")
    with opened("longley", "employed ~ .", "Subsets") as window:
        keep(window, "subsets")
    with opened() as window:
        window.open(bundled()["The hat matrix, leverage and influence"])
        keep(window, "lesson")


if __name__ == "__main__":
    animate_a_drag()
    take_the_tour()
