import pytest
from PySide6.QtGui import QImage, QPainter

from linexplorer_app.controls.typeset import plain, prepare, typeset

pytestmark = pytest.mark.usefixtures("qapp")


def test_a_formula_has_a_baseline_and_paints_within_its_size():
    letter, fraction = typeset("x", 40), typeset(r"\frac{x}{y}", 40)
    assert letter.descent < 1 < fraction.descent
    assert typeset(r"\frac{x}{y}", 40, inline=True).height < fraction.height
    assert typeset("x", 20).width == pytest.approx(letter.width / 2)
    image = QImage(200, 200, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        fraction.paint(painter, 50, 100, "black")
    inked = [(x, y) for x in range(200) for y in range(200) if image.pixelColor(x, y).red() < 200]
    assert all(49 <= x <= 51 + fraction.width for x, _ in inked)
    assert min(y for _, y in inked) == pytest.approx(100 - fraction.ascent, abs=1.5)
    assert max(y for _, y in inked) == pytest.approx(100 + fraction.descent, abs=1.5)


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{",
        "x^",
        r"\left(",
        r"\def\a{\a\a}\a",
        "{" * 40 + "x" + "}" * 40,
        r"\left(\rule{1em}{99999em}\right)",
    ],
)
def test_what_cannot_be_set_is_shown_as_written(latex):
    assert typeset(latex, 16).outline == plain(latex, 16).outline


def test_escaped_signs_in_text_are_signs():
    assert typeset(r"\text{5\%\&<}", 40).width == pytest.approx(plain("5%&<", 40).width, rel=0.05)


def test_norms_have_their_bars():
    assert typeset(r"\lVert z\rVert", 16).outline == typeset(r"\| z\|", 16).outline


def test_preparing_stops_when_time_is_up():
    assert not prepare(["q^7"], 16, -1)
    assert prepare(["q^7"], 16, 60)
