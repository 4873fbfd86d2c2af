"""What the loss view says."""

import math

from linexplorer.theory.loss import Descent
from linexplorer.wording import count, number
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.views.loss.panel import Overlays
from linexplorer_app.views.loss.scene import Scene

GAP = "    "


def numbers(scene: Scene, overlays: Overlays) -> list[Words]:
    theme, section = scene.snapshot.theme, scene.section
    whose, rss, colour = "Your RSS" if scene.snapshot.guess else "RSS", scene.height, theme.guess
    if scene.estimate is not None and not scene.snapshot.guess:
        whose, colour = f"{scene.method.name.capitalize()} RSS", theme.fit
        rss = scene.loss.rss(scene.loss.recoded(scene.fit.coef))
    shown = number(rss, like=None if scene.is_blind else section.least)
    runs = [Words(f"{whose} = {shown}{GAP}", colour, 13, bold=True)]
    if not scene.is_blind:
        colour = theme.fit if scene.estimate is None else theme.muted
        runs.append(Words(f"least {number(section.least)}{GAP}", colour))
    if overlays.gradient:
        typical = 2 * scene.radius * abs(section.contours.root).max(axis=0, initial=0)
        parts = zip(section.gradient(scene.point), typical, strict=True)
        gradient = ";  ".join(number(part, 3, like) for part, like in parts)
        runs.append(Words(f"−2Xᵀ{_weighting(scene)}(y − Xβ) = ({gradient})", theme.ink))
    return runs


def what_to_see(scene: Scene) -> str:
    section, name = scene.section, scene.method.name.capitalize()
    if scene.is_blind:
        return "The bowl is hidden with the fit: feel for its bottom by the RSS"
    if scene.ball and scene.slopes:
        shape = "strip" if len(scene.slopes) == 1 else {1: "diamond", 2: "circle"}[scene.ball.order]
        if not scene.ball.radius:
            return f"The penalty has shrunk the {shape} to nothing: these slopes are zero"
        return f"{name} is where a contour just touches the {shape}"
    if not len(section.contours.root):
        return "Flat: the other columns make up for any change here"
    if scene.estimate is not None:
        return f"{name} minimises another loss, so it need not be at the bottom"
    if len(section.shown) == 1:
        return "Least squares is the bottom of the parabola, where its slope is zero"
    if section.is_trough:
        return "A trough: the columns are dependent, and its whole floor fits best"
    (steep, gentle), angle = section.contours.axes[0], section.angle
    is_net = len(scene.loss.best) > 2 and not scene.recoding.orthogonal
    columns = "net of the rest, the columns" if is_net else "the columns"
    if steep < 1.01 * gentle:
        return f"Round: {columns} are orthogonal and of equal length"
    if steep < 1.1 * gentle:
        return f"Nearly round: {columns} meet at {number(angle, 2)}° and are alike in length"
    if abs(angle - 90) < 0.5:
        return f"Oval: {columns} are orthogonal, but {number(steep / gentle, 3)} to 1 in length"
    shape = "Nearly a trough" if abs(angle - 90) > 78 else "Tilted"
    cure = "centre" if len(scene.slopes) == 1 and not is_net else "orthogonalise"
    return f"{shape}: {columns} meet at {number(angle, 2)}°; {cure} them"


def progress(descent: Descent, steps: int, is_playing: bool) -> str:
    size, needed = f"η = {number(descent.step_size, 2)}", descent.steps_needed
    if descent.diverges:
        return f"Descent diverges: {size} is over the limit 2/λ₁ = {number(descent.limit, 2)}"
    if math.isinf(needed):
        return f"Descent with {size} never settles"
    total = count(int(needed), "step") if needed < 1e9 else f"{number(needed, 2)} steps"
    if is_playing or steps < needed:
        return f"Descent with {size}: {steps:,} of the {total} to come within 1%"
    return f"Descent with {size} comes within 1% in {total}"


def small_print(scene: Scene, overlays: Overlays, stretch: float) -> list[Words]:
    theme, model, section = scene.snapshot.theme, scene.fit.model, scene.section
    notes = []
    if scene.is_blind or scene.ball:
        others = len(scene.loss.best) - len(section.shown)
        others -= model.intercept and 0 not in section.shown and not scene.is_blind
        whose = "you have" if scene.is_blind else f"{scene.method.name} has"
        notes += [(f"A slice: {others} more held as {whose} them", theme.ink)] * bool(others)
    elif len(scene.loss.best) > 2:
        there = f": RSS {number(scene.rss_at(scene.point))} here" * scene.is_above
        notes.append((f"Minimised over the rest{there}", theme.ink))
    if not scene.is_blind:
        if overlays.region and scene.region:
            shape = "interval" if len(section.contours.root) == 1 else "ellipse"
            notes.append((f"{model.level_label} confidence {shape}", theme.fit))
        if stretch != 1:
            notes.append(("unequal scales skew angles", theme.muted))
        if overlays.axes and len(section.shown) == 2 and scene.has_axes:
            notes.append((f"dotted: axes of 2Xᵀ{_weighting(scene)}X", theme.muted))
    return [Words(text + GAP, colour, 11) for text, colour in notes]


def _weighting(scene: Scene) -> str:
    return "W" if scene.fit.model.weights else ""
