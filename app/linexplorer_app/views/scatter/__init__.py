"""The points and the fitted line, along one predictor."""

from collections.abc import Mapping, Sequence

from linexplorer.analysis.slices import Scale, Slice
from linexplorer.arrays import contains
from linexplorer.fitting.fit import Fit
from linexplorer.model.expression import Name
from linexplorer.theory.correlation import Moments, moments
from linexplorer.wording import number
from linexplorer_app.controls.basic import menu_button, tool_button
from linexplorer_app.plot.drawing.sketch import Sketch
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.fits import guessing
from linexplorer_app.plot.fits.captions import fit_caption
from linexplorer_app.plot.fits.guessing import Guessing
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.plot_view import Caption, PlotView
from linexplorer_app.plot.rows.points import MOST_DOTS
from linexplorer_app.state.snapshot import Snapshot, Tool
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import Obstacle
from linexplorer_app.views.scatter import correlation, marks
from linexplorer_app.views.scatter.panel import ScatterPanel
from linexplorer_app.views.scatter.rivals import Rivals
from linexplorer_app.views.scatter.switches import Switches, is_on

MOST_CURVES = 12
NOT_STRAIGHT = "The slope follows from r only for one straight least-squares line with an intercept"


class Scatter(PlotView):
    name, title = "scatter", "Scatter"
    caption_lines = 2
    gives_the_fit_away = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.shows = Switches(self)
        self.rivals = Rivals(self)
        self.guessing = Guessing(self, "line", lambda: self.panel.cut)
        self.guessing.switch.triggered.connect(self._start_with_squares)
        self.across = self.choice("The predictor on the horizontal axis")
        self.across.hide()  # until there is something to choose
        self.remembered["across"] = self.across
        self.controls[:0] = [
            self.across,
            tool_button(self.guessing.switch),
            menu_button("Show", [*self.shows.menu, None, *self.rivals.switches.values()]),
        ]
        self.panel: ScatterPanel = ScatterPanel(workspace, self.shows, self.guessing, self.rivals)

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        if not snapshot.study.observations:
            return super().find_obstacle(snapshot)
        if not snapshot.study.document.model.predictors:
            return self.lack_of_predictors("Add a predictor to see a line.")
        return None

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        observations = snapshot.study.observations
        assert observations
        design = observations.design
        names = design.predictors_numeric_first
        name = self.across.pick(names)
        self.across.setVisible(len(names) > 1)
        is_transformed = Scale.of(design, name, True) != Scale.of(design, name)
        has_raw_response = design.model.response.inputs == [design.response_name]
        has_raw_response &= not isinstance(design.model.response, Name)
        self.shows.raw.setEnabled(is_transformed or has_raw_response)
        raw = self.shows.raw.isChecked()
        groups = (n for n in names if n != name and Scale.of(design, n).levels)
        group = next((n for n in groups if len(design.categories[n].codes) <= MOST_CURVES), None)
        cut = Slice(
            observations, (Scale.of(design, name, not raw),), group, raw and has_raw_response
        )
        self.panel.look_along(cut)
        self.guessing.follow(snapshot)
        self.rivals.follow(snapshot)
        method = snapshot.study.document.model.method
        self.shows.confidence.setEnabled(not method.is_penalised)
        self.shows.prediction.setEnabled(method.is_least_squares)
        self.panel.moments = self._moments(snapshot.fit)
        self.panel.resting_moments = self._moments(snapshot.study.fit)
        self.footer_lines = 2 * self._wants_correlation + guessing.LINES * bool(snapshot.guess)
        return [self.panel]

    def caption(self) -> Caption:
        hint = self.panel.cut.explanation
        if self.shows.squares.isChecked() and len(self.panel.observations.rows) > MOST_DOTS:
            hint = hint or "With so many points, only those selected or pointed at get a square"
        if self.panel.standard:
            hint = hint or "The equation keeps the data’s own units"
        level = self.panel.cut.design.model.level_label
        shows = self.shows
        bands = {
            shows.confidence: "shaded for the mean",
            shows.prediction: "dashed for a new point",
        }
        if shown := [words for switch, words in bands.items() if is_on(switch)]:
            hint = f"{hint}{'.  ' * bool(hint)}{level} bands: {', '.join(shown)}"
        if self.snapshot.weighed is not None and self.snapshot.fit:
            hint = marks.weights_hint(self.panel, self.snapshot.weighed)
        elif self.rivals.are_updating:
            hint = "The other lines are updating…"
        elif self.snapshot.guess and not hint:
            hint = self.snapshot.tip(self.guessing.tip)
        if (guess := self.snapshot.guess) and self.guessing.is_level:  # the line is not drawn
            theme = self.snapshot.theme
            yours = Words(f"Yours:  ŷ = {number(guess.coef[0])}", theme.guess, 15, bold=True)
            return [[yours], [Words(hint, theme.muted)]]
        return fit_caption(self.snapshot, hint)

    def footer(self) -> Caption:
        now, theme = self.panel.moments, self.snapshot.theme
        if not self._wants_correlation:
            return []
        if now is None:
            return [[Words(NOT_STRAIGHT, theme.muted)]]
        like = self.panel.resting_moments or now
        return correlation.workings(now, like, theme, self.shows.standard.isChecked())

    def readings(self) -> Mapping[str, float]:
        """With the mean x and the mean size of the residuals of a few selected points."""
        readings, snapshot = self.guessing.readings(), self.snapshot
        if snapshot.fit and not self.obstacle and len(snapshot.selection) <= MOST_DOTS:
            rows = snapshot.selection[contains(self.panel.observations.rows, snapshot.selection)]
            if len(rows):
                x, y, foot = self.panel.coordinates(snapshot.rows_now(rows))[:3]
                readings |= {"selected_x": x.mean(), "selected_miss": abs(y - foot).mean()}
        return readings

    def paint_on_top(self, sketch: Sketch) -> None:
        super().paint_on_top(sketch)
        self.guessing.paint_score(sketch, self.canvas.room)

    @property
    def _wants_correlation(self) -> bool:
        return self.shows.wants_correlation and not (
            self.snapshot.hides_fit or self.guessing.is_level
        )

    def _moments(self, fit: Fit | None) -> Moments | None:
        if not (fit and self._wants_correlation and fit.model.method.is_least_squares):
            return None
        return moments(fit, self.panel.cut)

    def _start_with_squares(self, is_guessing: bool) -> None:
        if is_guessing:
            self.shows.squares.setChecked(True)
        else:
            self.shows.segments.setChecked(True)

    def rest(self) -> None:
        super().rest()
        self.rivals.rest()

    def remark(self) -> str:
        snapshot = self.snapshot
        if snapshot.fit:
            return ""
        if len(snapshot.study.table):
            return str(snapshot.study.problem)
        if snapshot.is_figure:
            return "There are no points."
        how = "Click" if snapshot.tool is Tool.ADD else "Choose Add in the toolbar, and click"
        return f"There are no points yet. {how} anywhere here to add one."
