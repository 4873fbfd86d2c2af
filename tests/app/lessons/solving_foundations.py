"""Lessons 1 to 6, done as a learner would."""

import numpy as np
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint

from tests.app.driving import (
    click,
    drag,
    drag_handle,
    handle_at,
    press_button,
    tap,
    trace,
    type_into,
)
from tests.app.lessons.playing import OBSTACLES, carry, finish, pick, pixel_of, solves

OBSTACLES.add((5, "A second clue", "plane"))


def lay_line(view, intercept, slope, rings=(1, 2)):
    left, right = view.canvas.panels[0].frame.box[0]
    for ring in rings:
        at = handle_at(view, name := f"Your line, handle {ring}")
        ends = [pixel_of(view, x, 0).x() for x in (left, right)]
        x = np.interp(at.x(), ends, [left, right])
        carry(view, name, pixel_of(view, x, intercept + slope * x))


def put(window, row, y):
    view = window.view("scatter")
    carry(view, row, pixel_of(view, window.table["x"][row], y))


@solves(1, "Every line misses")
@solves(1, "Squares keep the score")
@solves(4, "Every line is a point")
def match_the_fit(window):
    lay_line(window.view("scatter"), *window.fit.coef)


@solves(1, "One number for all")
def find_the_mean(window):
    lay_line(window.view("scatter"), window.table["y"].mean(), 0, rings=[1])


@solves(1, "The mean is the best constant")
def shift(window):
    press_button(window, "Shift to the mean")


@solves(1, "Another score, another winner")
def find_the_median(window):
    lay_line(window.view("scatter"), np.median(window.table["y"]), 0, rings=[1])


@solves(1, "The least-squares line")
def lower_the_last_point(window):
    put(window, 4, 1)


@solves(2, "Correlation")
def cross_over(window):
    put(window, 0, 9)
    put(window, 5, 1)


@solves(2, "Five numbers make the line")
def lower_the_highest(window):
    view = window.view("scatter")
    carry(view, window.table["dist"].argmax(), pixel_of(view, 24, 10))


@solves(2, "In standard units, the slope is r")
def standardise(window):
    pick(window, "Show", "Standard units")


@solves(2, "Regression to the mean")
def select_the_best(window):
    press_button(window, "Select")
    view, (first, second) = window.view("scatter"), (window.table[k] for k in ("first", "second"))
    corners = pixel_of(view, 75, second.min()), pixel_of(view, first.max() + 1, second.max() + 1)
    trace(view, [corners[0], (corners[0] + corners[1]) / 2, corners[1]])


@solves(2, "It works backwards too")
def reverse(window):
    pick(window, "Show", "Line of x on y")


@solves(2, "Closing the scissors")
def line_up(window):
    for row in range(1, 5):
        put(window, row, 2 + 0.65 * window.table["x"][row])


@solves(3, "The likelihood of a line")
def raise_the_likelihood(window):
    lay_line(window.view("likelihood"), *window.fit.coef)


@solves(3, "The squares were in the bell")
def climb_the_parabola(window):
    view = window.view("likelihood")
    top = pixel_of(view, window.fit.coef[1], window.fit.log_likelihood, panel=1)
    carry(view, "The slope", top)


@solves(3, "The most likely σ")
def find_sigma(window):
    type_into(window.view("likelihood").slider.field, f"{window.fit.residuals.std():.2f}")


@solves(3, "Other errors, other lines")
def make_an_outlier(window):
    view = window.view("scatter")
    (before,) = (fit.coef for fit in view.rivals.fits.values())
    put(window, 7, -1.5)
    finish(window)
    assert_allclose([fit.coef for fit in view.rivals.fits.values()], [before])


@solves(4, "The gradient")
def go_downhill(window):
    view = window.view("loss")
    carry(view, view.panel.handles()[0].name, pixel_of(view, *window.fit.coef))


@solves(4, "The normal equations")
@solves(6, "Three points, one vector")
def move_a_point(window):
    drag(window.view("scatter"), 0, 0, -40)


@solves(4, "The Hessian is the shape")
@solves(6, "Pythagoras gives R²")
def centre(window):
    press_button(window, "Centre")


@solves(4, "Walking downhill")
def overstep(window):
    press_button(window, "▶ Descend")
    type_into(window.view("loss").walk.slider.field, "105%")


@solves(4, "When the minimum is not unique")
def follow_the_trough(window):
    view, slope = window.view("loss"), window.fit.coef[1]
    carry(view, view.panel.handles()[0].name, pixel_of(view, -0.3, (slope + 0.3) / 3))


@solves(5, "How old is that elephant?")
def point_out_the_worst(window):
    view = window.view("scatter")
    click(view, view.position_of(int(np.abs(window.fit.residuals).argmax())))


@solves(5, "How wrong will we be?")
def show_the_band(window):
    pick(window, "Show", "Prediction band")


@solves(5, "A second clue")
def add_food(window):
    press_button(window, "Add food")


@solves(5, "Reading the plane")
def look_along_the_plane(window):
    tap(window, window.view("plane").edge_on)


@solves(5, "Observed against predicted")
def untick_food(window):
    ticks = window.sidebar.model.predictors.list
    box = ticks.visualItemRect(ticks.item(1))
    click(ticks.viewport(), QPoint(box.left() + 10, box.center().y()))


@solves(6, "All lines make a plane")
def find_the_foot(window):
    view = window.view("projection")
    carry(view, "Your line", handle_at(view, "The tip of ŷ"))


@solves(6, "The right angle")
def flatten(window):
    put(window, 1, window.table["y"][::2].mean())


@solves(6, "Two parts that ignore each other")
def slide_along(window):
    rss = window.fit.residuals @ window.fit.residuals
    drag_handle(window.view("projection"), "The tip of ŷ", -40, 120)
    assert_allclose(window.fit.residuals @ window.fit.residuals, rss)


@solves(6, "Any number of points")
def pull_away(window):
    drag_handle(window.view("projection"), "The tip of y", 0, -50)
