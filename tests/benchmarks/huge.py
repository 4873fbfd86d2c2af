"""Ten million rows, from a file."""

import math
from functools import partial

import numpy as np

from linexplorer_app.state import commands
from tests.benchmarks.data import Size
from tests.benchmarks.frames import drag, view_with_rows
from tests.benchmarks.measuring import Result, peak_megabytes
from tests.benchmarks.window import empty_window, waited_for

FRAME, MEGABYTES = 1000 / 30, 3000


def measure(is_quick):
    if is_quick:
        return
    size = Size(10_000_000, 10)
    path = size.csv()
    with empty_window() as window:
        until_done = partial(waited_for, window, patience=math.inf)
        yield Result(f"open, {size}", until_done(partial(window.open, path, formula="y ~ x1")))
        for formula in ("y ~ x1", "y ~ x1 + x2", size.formula):
            change = partial(commands.change_formula, window.workspace, lambda _, to=formula: to)
            until_done(change)
            assert (window.fit.n, window.fit.formula) == (size.rows, formula)
            view, job = view_with_rows(window), f"{size.rows:,} × {formula.count('x')}"
            before = window.fit.coef
            first, frames, _ = drag(view, view.position_of(3))
            assert not np.array_equal(window.fit.coef, before)
            yield Result(f"press to first frame, {job}", first)
            yield Result(
                f"drag, 95th percentile, {job}", np.percentile(frames, 95), FRAME, "30 fps"
            )
            yield Result(f"undo, {job}", until_done(window.workspace.undo))
        for name, layout in window.menus.layouts.items():
            yield Result(f"switch to {name}, {size}", until_done(layout.trigger))
        # The widest model that Sampling takes. Its first samples need as much memory as any.
        until_done(partial(commands.change_formula, window.workspace, lambda _: Size(0, 7).formula))
        waited_for(window, window.menus.layouts["Sampling"].trigger)
        assert not window.view("sampling").obstacle
        yield Result(f"peak memory, {size}", peak_megabytes(), MEGABYTES, "of 3 GB", "MB")
