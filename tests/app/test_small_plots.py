"""What the plots say and offer when they have little room, or nothing yet to show."""

import numpy as np
import pytest

from linexplorer_app.controls.basic import Choice
from linexplorer_app.plot.drawing.sketch import Sketch
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.theme import LIGHT
from linexplorer_app.views import VIEWS
from linexplorer_app.views.loss.floor import rise_names, round_rises
from linexplorer_app.views.path.coefficients import _shortened
from tests.app.driving import plane_data, settle


@pytest.mark.parametrize("most", 10.0 ** np.arange(-8, 13))
def test_contours_are_named_in_one_form(most):
    names = rise_names(rises := round_rises(most))
    assert len({"e" in name for name in names}) == 1
    assert [float(name.replace(",", "").replace("−", "-")) for name in names] == pytest.approx(
        rises
    )


def test_short_names_of_curves_still_differ(qapp):
    texts = ["unemployment rate", "species[Chinstrap]", "species[Gentoo]"]
    names = _shortened([Words(text, "", 11) for text in texts], 40)
    assert names[0].text.startswith("unem")
    assert len({name.text for name in names}) == 3
    assert max(name.width for name in names) <= 41


@pytest.mark.parametrize(("width", "count"), [(150, 1), (300, 2), (900, 2)])
def test_an_aside_is_left_out_rather_than_cut_to_a_scrap(qapp, width, count):
    written, sketch = [], Sketch(None, LIGHT, 1)
    sketch.text = lambda _, words: written.append(words.text)
    sketch.line_of_text(0, 10, [Words("RSS = 12,345  ", ""), Words("an aside " * 9, "")], width)
    assert len(written) == count


def test_no_empty_drop_down_shows_while_the_fit_is_hidden(open_window):
    window, empty = open_window(plane_data(), "y ~ a", ["scatter"]), []
    window.workspace.set(hides_fit=True)
    for name, _ in VIEWS:
        window.docks.clear()
        controls = window.view(name).controls
        settle()
        empty += [
            name for c in controls if isinstance(c, Choice) and c.isVisible() and not c.count()
        ]
    assert empty == []
