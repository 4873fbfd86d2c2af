"""Kinds of fault that random actions have led to."""

import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from linexplorer_app.plot.memo import Memo
from linexplorer_app.plot.sketch import Sketch
from linexplorer_app.plot.ticks import Ruler
from linexplorer_app.theme import LIGHT


@pytest.mark.parametrize("standard", [(1e9, 1.0), (0.0, 1e300)])
def test_an_axis_that_rounding_has_closed_up_has_no_ticks(standard):
    assert Ruler("", standard=standard).ticks(0, 1e-30, 300) == []


def test_a_backdrop_without_room_is_not_painted(qapp, qtlog):
    image = QImage(9, 9, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        Sketch(painter, LIGHT, 1).backdrop(Memo(), 0, QRectF(0, 0, 9, -4), lambda _: None)
    assert not qtlog.records
