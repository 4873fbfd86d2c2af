"""Kinds of fault that random actions have led to."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from linexplorer.data.generator import Recipe
from linexplorer.errors import InputError
from linexplorer_app.controls.slider import Slider
from linexplorer_app.plot.drawing.labels import Labels
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.sketch import Sketch
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.space.axes import Axes
from linexplorer_app.plot.space.ticks import Ruler
from linexplorer_app.theme import LIGHT
from tests.app.driving import pixels, plane_data, settle, type_into


@pytest.mark.parametrize("standard", [(1e9, 1.0), (0.0, 1e300)])
def test_an_axis_that_rounding_has_closed_up_has_no_ticks(standard):
    assert Ruler("", standard=standard).ticks(0, 1e-30, 300) == []


def test_a_backdrop_without_room_is_not_painted(qapp, qtlog):
    image = QImage(9, 9, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        Sketch(painter, LIGHT, 1).backdrop(Memo(), 0, QRectF(0, 0, 9, -4), lambda _: None)
    assert not qtlog.records


@pytest.mark.parametrize("at", [(np.nan, 4.0), (np.inf, np.nan), (4.0, 4.0)])
def test_a_label_bears_an_undefined_place_or_direction(qapp, at):
    image, words = QImage(99, 99, QImage.Format.Format_RGB32), Words("y", "#000000")
    with QPainter(image) as painter:
        Labels(Sketch(painter, LIGHT, 1), QRectF(image.rect())).put(at, words, (np.nan, 1))


def test_numbers_too_small_to_scale_are_drawn_at_zero(open_window):
    data = plane_data()
    view = open_window(data | {"y": data["y"] * 1e-312}, "y ~ a", ["scatter"]).view("scatter")
    assert view.panel.position_of(0)[1] == pytest.approx(view.panel.frame.area.center().y())


def test_axes_that_were_never_arranged_bear_the_mouse():
    (axes := Axes()).navigate(np.array([3.0, 4.0]), panning=False)
    axes.zoom(2, np.zeros(2))
    assert np.isfinite(axes.box).all()


def test_the_response_is_not_offered_as_a_predictor_to_bend(open_window):
    window = open_window(plane_data(), "y ~ I(y^2) + sqrt(y) + a", views=["flexibility"])
    assert window.view("flexibility").predictor.options == ["a"]


@pytest.mark.parametrize("text", ["-1e300", "1e12", "0", "1e-320"])
def test_every_slider_bears_any_number(open_window, text):
    window = open_window(views=["profiler", "likelihood", "loss"])

    def sliders():  # some are made anew with the data
        return [slider for slider in window.findChildren(Slider) if slider.isVisible()]

    assert len(sliders()) > 5
    for k in range(len(sliders())):
        type_into(sliders()[k].field, text)
        pixels(window)
        window.workspace.undo()
        settle()


@pytest.mark.parametrize(
    "setting", [{"noise": np.inf}, {"curvature": -1e300}, {"curvature": np.nan}]
)
def test_the_generator_refuses_settings_whose_squares_overflow(setting):
    with pytest.raises(InputError):
        Recipe(**setting)
