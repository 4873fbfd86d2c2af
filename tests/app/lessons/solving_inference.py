"""The tasks of lessons 7 to 12."""

import numpy as np
from PySide6.QtCore import QPoint, Qt

from tests.app.driving import (
    choose,
    click,
    handle_at,
    hover,
    key,
    press_button,
    tap,
    trace,
    type_into,
)
from tests.app.lessons.playing import carry, pixel_of, solves


def click_handle(window, view, name):
    view = window.view(view)
    click(view, handle_at(view, name))


def move_row(window, row, x, y):
    scatter = window.view("scatter")
    carry(scatter, row, pixel_of(scatter, x, y))


def set_generator(window, setting, value):
    type_into(window.sidebar.generator.sliders[setting].field, str(value))


def drag_penalty(window, penalty):
    path = window.view("path")
    (line,) = path.coefficients.handles()
    trace(path, [path.canvas.to_widget(path, line.at), pixel_of(path, np.log10(penalty), 0)])


def choose_in(window, choice, text):
    """Without a window manager, nothing gives the keyboard back after the list has closed."""
    choose(choice, text)
    window.activateWindow()


def choose_scenario(window, name):
    choose_in(window, window.view("sampling").scenario, name)


@solves(7, "Every fitted value is a weighted sum")
def point_at_the_middle_row(window):
    hat, x = window.view("hat"), window.table["x1"]
    hover(hat, hat.position_of(int(np.abs(x - x.mean()).argmin())))


@solves(7, "Leverage depends on x alone")
def move_a_point_out(window):
    move_row(window, window.table["x1"].argmax(), 19, 10)


@solves(7, "The leverages add up to p")
def fit_the_curve(window):
    type_into(window.sidebar.model.formula, "y2 ~ x2 + I(x2^2)")


@solves(7, "Leverage is not yet influence")
def lower_the_far_point(window):
    move_row(window, 0, 22, 10)


@solves(7, "An outlier hides part of itself")
def exclude_the_outlier(window):
    influence = window.view("influence")
    click(influence, influence.position_of(int(window.fit.cooks_distance.argmax())))
    key(influence, Qt.Key.Key_X)


@solves(7, "One point decides")
def lower_the_lone_point(window):
    move_row(window, window.table["x4"].argmax(), 19, 6)


@solves(8, "Linear in the coefficients")
def add_a_square(window):
    type_into(window.sidebar.model.formula, "y ~ x + I(x^2)")


@solves(8, "More freedom always fits better")
def overfit(window):
    click_handle(window, "flexibility", "Degree 12")


@solves(8, "Overfitting")
def return_to_the_parabola(window):
    click_handle(window, "flexibility", "Degree 2")


@solves(8, "Bias against variance")
def drown_the_bend(window):
    set_generator(window, "noise", 2.2)


@solves(8, "Splines bend locally")
def calm_the_spline(window):
    click_handle(window, "flexibility", "Freedom 4")


@solves(9, "Another sample, another slope")
def add_nine_samples(window):
    for _ in range(9):
        press_button(window, "+1")


@solves(9, "Noise, and the number of points")
def quadruple_the_points(window):
    set_generator(window, "n", 80)


@solves(9, "The standard error")
def spread_the_supports(window):
    intercept, slope = window.fit.coef
    for row, x in zip(np.abs(window.fit.residuals).argsort()[-2:], (-0.08, 1.08), strict=True):
        move_row(window, row, x, intercept + slope * x)


@solves(9, "What an interval promises")
@solves(10, "Many ways to a slope")
def draw_many(window):
    press_button(window, "10,000")


@solves(9, "Could it be chance?")
def sink_the_last_point(window):
    move_row(window, window.table["x"].argmax(), 1, 0.5)


@solves(9, "When the noise is uneven")
def use_robust_errors(window):
    choose_in(window, window.sidebar.model.errors, "HC3")


@solves(9, "The bootstrap")
def resample_the_rows(window):
    choose_in(window, window.view("sampling").source, "Bootstrap rows")


@solves(10, "Why none can win")
def try_three_rivals(window):
    for _ in range(3):
        press_button(window, "100")


@solves(10, "Break an assumption")
def correlate_the_errors(window):
    choose_scenario(window, "Correlated errors")


@solves(10, "Give up linearity")
def thicken_the_tails(window):
    choose_scenario(window, "Heavy tails")


@solves(10, "Give up unbiasedness")
def weaken_the_signal(window):
    choose_scenario(window, "Weak signal")


@solves(10, "Ridge: shrinking in practice")
def shrink_as_cross_validation_says(window):
    drag_penalty(window, window.view("path").errors.shown.validation.best)


@solves(11, "One slope at a time goes wrong")
def tick_girth(window):
    names = window.sidebar.model.predictors.list
    (girth,) = names.findItems("Girth", Qt.MatchFlag.MatchExactly)
    click(names.viewport(), names.visualItemRect(girth).center())


@solves(11, "Centring is a regression")
@solves(11, "Keep only what is new")
def take_a_step(window):
    tap(window, window.view("orthogonalise").player.next)


@solves(11, "The last slope is the coefficient")
def put_girth_last(window):
    view = window.view("orthogonalise")
    carry(view, "Column Girth", handle_at(view, "Column Height"))


@solves(11, "Little left, little known")
def correlate_the_predictors(window):
    set_generator(window, "correlation", 0.98)


@solves(11, "Every column last")
def enlarge_a_stubby_tree(window):
    added, row = (
        window.view("added"),
        int((window.table["Height"] - window.table["Girth"]).argmin()),
    )
    carry(added, row, added.position_of(row) - QPoint(0, 200))


@solves(12, "The fit alone cannot choose")
@solves(12, "Greed can miss")
@solves(12, "Searching finds patterns in noise")
def take_the_best_three(window):
    click_handle(window, "subsets", "Terms of 3")


@solves(12, "A price for each term")
def follow_aic(window):
    click_handle(window, "subsets", "AIC of 4")


@solves(12, "The lasso shrinks and chooses")
def leave_three(window):
    drag_penalty(window, 0.9)


@solves(12, "Let fresh rows judge")
def use_the_true_terms(window):
    click_handle(window, "compare", "Use B")
