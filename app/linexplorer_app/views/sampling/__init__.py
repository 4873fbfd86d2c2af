"""What other samples would have given, and the race that the Gauss–Markov theorem is about."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabBar

from linexplorer.fitting.fit import Fit
from linexplorer.theory.sampling.gauss_markov import THEOREM, Race, Scenario
from linexplorer.theory.sampling.refits import Samples
from linexplorer.wording import count
from linexplorer_app.controls.basic import Choice, action, button, label, menu_button, tool_button
from linexplorer_app.plot.drawing.sketch import Sketch
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.plot_view import Caption, PlotView
from linexplorer_app.plot.space.axes import Axes
from linexplorer_app.state.running import Running
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import Obstacle
from linexplorer_app.views.sampling import request
from linexplorer_app.views.sampling.captions import status, verdict
from linexplorer_app.views.sampling.chart import SampleChart
from linexplorer_app.views.sampling.estimates import Cloud, Histogram, Ladder
from linexplorer_app.views.sampling.fan import Fan
from linexplorer_app.views.sampling.race import Lanes
from linexplorer_app.views.sampling.request import Request, Source, recipe_behind, slopes_of

TABS = "Samples", "Gauss–Markov"
COUNTS = 1, 100, 1000, 10_000
MOST_SAMPLES = 20_000


class _Blank(Panel):
    """Stands in until there is a first result."""

    frame = Axes()

    def show(self, snapshot: Snapshot) -> None: ...

    def arrange(self) -> None: ...

    def paint(self, sketch: Sketch) -> None: ...

    def fit_to_data(self) -> None: ...


class Sampling(PlotView):
    name, title = "sampling", "Sampling"
    needs_least_squares = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.count, self.seed = 100, 0
        self.running: Running[Samples | Race] = Running(self, self.redraw)
        self.result: Samples | Race | None = None
        """What is on screen."""
        self._is_waiting = False
        self.fan, self.histogram, self.cloud, self.ladder = Fan(), Histogram(), Cloud(), Ladder()
        self.lanes = Lanes()
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("What to simulate")
        tips = "What other samples would give", "Least squares against other estimators"
        for name, tip in zip(TABS, tips, strict=True):
            self.tabs.setTabToolTip(self.tabs.addTab(name), tip)
        self.tabs.currentChanged.connect(lambda _: self.redraw())
        self.source = Choice("Where the samples come from", self._choose_source)
        self._wanted_source = Source.GENERATOR.value
        """It is kept while there is no generator, for when there is one again."""
        self.scenario = self.choice("What the errors are like")
        self.scenario.offer([each.value for each in Scenario], Scenario.ASSUMED.value)
        self.coefficient = self.choice("The coefficient to look at")
        self.partner = self.choice("The coefficient to pair it with")
        self.coefficient.hide()
        self.partner.hide()
        self.shown = {
            "fan": self.switch("Fan of lines", True),
            "histogram": self.switch("Histogram", True),
            "cloud": self.switch("Cloud of pairs", True),
            "ladder": self.switch("Ladder of intervals", True),
        }
        self._show_menu = menu_button("Show", list(self.shown.values()))
        self._show_menu.setToolTip("Which pictures to show")
        self.controls[:0] = [self.coefficient, self.partner, self._show_menu, self.tabs]
        keys = "scenario", "coefficient", "partner"
        self.remembered = {key: getattr(self, key) for key in keys} | self.shown
        self.draws = {size: self._drawing(size) for size in COUNTS}
        self.one_more = action(self, "+1", self._add_one, tip="Add one sample to these")
        self.stop = button("Stop", self.running.stop)
        self.stop.setToolTip("Keep the samples so far, and draw no more")
        buttons = map(tool_button, [*self.draws.values(), self.one_more])
        self.strip(self.source, self.scenario, label(" Draw"), *buttons, self.stop)

    @property
    def is_racing(self) -> bool:
        return self.tabs.currentIndex() == 1

    def settings(self) -> dict[str, Any]:
        drawn = self.result.drawn if self.running.is_stopped and self.result else 0
        own = {"tab": TABS[self.is_racing], "count": drawn or self.count, "seed": self.seed}
        return super().settings() | own | {"source": self._wanted_source}

    def restore(self, settings: Mapping[str, Any]) -> None:
        if isinstance(size := settings.get("count"), int):
            self.count = min(max(size, 1), MOST_SAMPLES)
        if isinstance(seed := settings.get("seed"), int):
            self.seed = abs(seed)
        self._wanted_source = str(settings.get("source", self._wanted_source))
        if settings.get("tab") in TABS:
            self.tabs.setCurrentIndex(TABS.index(settings["tab"]))
        super().restore(settings)

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        if not (fit := snapshot.fit):
            return super().find_obstacle(snapshot)
        if not (slopes_of(fit) if self.is_racing else fit.rank):
            return self.lack_of_predictors("This needs a predictor that varies.")
        if not fit.df_residual:
            return Obstacle("New samples need more rows than the model has columns.")
        source = self._source(snapshot, fit)
        if request.numbers_held(fit, source, self.is_racing) > request.MOST_HELD:
            sentence = "This is too large to simulate. Use fewer rows or columns."
            if request.numbers_held(fit, Source.FIT, self.is_racing) > request.MOST_HELD:
                return Obstacle(sentence)
            choose = partial(self._choose_source, Source.FIT.value)
            return Obstacle(sentence, "Draw from the fit instead", choose)
        recipe = snapshot.study.document.source.recipe if source is Source.GENERATOR else None
        has_noise = recipe.noise or recipe.outliers if recipe else not fit.is_exact
        if not has_noise:
            return Obstacle("There is no noise, so every sample would give the same fit.")
        if source is Source.SHUFFLE and not (fit.model.intercept and slopes_of(fit)):
            sentence = "Shuffling y needs a model with an intercept and a slope."
            return Obstacle(sentence, "Draw new samples instead", self._choose_source)
        return None

    def draw(self, snapshot: Snapshot) -> None:
        """What is too slow to follow a drag stands still, and takes no time from it."""
        wanted = self._request(snapshot)
        was_waiting = self._is_waiting
        self._is_waiting = snapshot.is_moving and wanted.cells > request.LIVE_CELLS
        if self._is_waiting and was_waiting:
            return
        if not self._is_waiting:
            self.running.ask(wanted, wanted.results, wanted.cells <= request.QUICK_CELLS)
        elif self.running.worker.is_busy:
            self.running.forget()
        latest = self.running.latest
        self.result = self._still_apt(self.result if latest is None else latest, wanted.fit)
        self._update_controls()
        super().draw(snapshot)

    def rest(self) -> None:
        super().rest()
        self.running.forget()
        self.result, self._is_waiting = None, False

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        self.caption_lines = 1 if self.is_racing else 2
        if isinstance(self.result, Race):
            self.lanes.race = self.result
            return [self.lanes]
        return self._charts(self.result) if self.result else [_Blank()]

    def caption(self) -> Caption:
        theme, result = self.snapshot.theme, self.result
        lead = Words(f"{self._status()}  ", theme.ink, bold=True)
        if self.is_racing:
            hint = "At fixed X, which estimator keeps nearest the truth?"
            if self.snapshot.study.document.model.weights:
                hint = "At fixed X, with the errors measured after your weights."
            return [[lead, Words(hint, theme.muted)]]
        hint = "See how the fit varies by chance."
        meaning = self._meaning(result) if isinstance(result, Samples) else ""
        return [[lead, Words(hint, theme.muted)], [Words(meaning, theme.muted)]]

    def describe(self) -> str:
        if isinstance(self.result, Race):
            return f"{self._status()} {THEOREM} {verdict(self.result)}"
        charts = (each for each in self.canvas.panels if isinstance(each, SampleChart))
        return "; ".join([super().describe(), *(", ".join(each.heading()) for each in charts)])

    def readings(self) -> Mapping[str, float]:
        result = self.result
        if isinstance(result, Race):
            first, *rivals, shrunken, robust = result.entrants
            return {each.name.lower(): each is result.scenario for each in Scenario} | {
                "drawn": result.drawn,
                "rival_ratio": min(each.variance for each in rivals) / first.variance,
                "shrunken_ratio": shrunken.mean_squared_error / first.variance,
                "robust_ratio": robust.simulated[2] / first.simulated[2],
            }
        if not result:
            return {}
        population, j = result.population, result.population.tested or self._chosen
        found = {"drawn": result.drawn, "truth": population.truth[j], "sd": population.sd[j]}
        found |= {"spread": result.spread(j), "coverage": result.coverage(j)}
        return found if population.tested is None else found | {"p": result.p_value}

    def _request(self, snapshot: Snapshot) -> Request:
        fit = snapshot.fit
        assert fit
        source = self._source(snapshot, fit)
        is_of_a_slope = self.is_racing or source is Source.SHUFFLE
        slopes = slopes_of(fit)
        columns = slopes + [j for j in fit.solution.kept.tolist() if j not in slopes]
        self._chosen = _offer(self.coefficient, fit, slopes if is_of_a_slope else columns)
        others = [j for j in columns if j != self._chosen]
        self._partner = _offer(self.partner, fit, others) if others else self._chosen
        named = {each.value: each for each in Scenario}
        return Request(
            fit,
            source,
            recipe_behind(snapshot.study.document, fit),
            named.get(self.scenario.currentText(), Scenario.ASSUMED) if self.is_racing else None,
            self._chosen if is_of_a_slope else 0,
            self.count,
            self.seed,
        )

    def _source(self, snapshot: Snapshot, fit: Fit) -> Source:
        """A race always takes the best truth that there is."""
        sources = list(Source)[recipe_behind(snapshot.study.document, fit) is None :]
        names = [each.value for each in sources]
        self.source.offer(names, self._wanted_source if self._wanted_source in names else names[0])
        return sources[0 if self.is_racing else self.source.currentIndex()]

    def _still_apt(self, result: Samples | Race | None, fit: Fit) -> Samples | Race | None:
        """An earlier result stays on screen until the next, if it is of the same columns."""
        if result is None or isinstance(result, Race) != self.is_racing:
            return None
        old, running = result.space.fit, self.running
        is_alike = old.model == fit.model and np.array_equal(old.solution.kept, fit.solution.kept)
        return result if running.is_current or (is_alike and not running.is_stopped) else None

    def _charts(self, samples: Samples) -> Sequence[Panel]:
        column = samples.population.tested or self._chosen
        is_possible = {
            "fan": bool(samples.space.fit.model.predictors),
            "cloud": self._partner != column,
        }
        keys = [
            k for k, shown in self.shown.items() if shown.isChecked() and is_possible.get(k, True)
        ]
        charts: list[SampleChart] = [getattr(self, key) for key in keys or ["histogram"]]
        with np.errstate(all="ignore"):
            for chart in charts:
                chart.take(samples, column, self._partner)
        return charts

    def _update_controls(self) -> None:
        is_racing = self.is_racing
        self.source.setVisible(not is_racing)
        self.scenario.setVisible(is_racing)
        self._show_menu.setVisible(not is_racing)
        self.coefficient.setVisible(len(self.coefficient.options) > 1)
        has_cloud = not is_racing and self.shown["cloud"].isChecked()
        self.partner.setVisible(has_cloud and len(self.partner.options) > 1)
        self.stop.setVisible(self.running.worker.is_busy)
        for size, each in self.draws.items():
            each.setChecked(size == self.count)

    def _status(self) -> str:
        return "From before this move." if self._is_waiting else status(self.running, self.count)

    def _meaning(self, samples: Samples) -> str:
        is_generated = self.snapshot.study.document.source.recipe is not None
        if is_generated and self.source.options[0] == self.source.currentText() == Source.FIT.value:
            return "The generator’s truth is not about this response, so the fit stands in for it."
        return samples.population.meaning

    def _drawing(self, size: int) -> QAction:
        def draw() -> None:
            self.count, self.seed = size, self.seed + 1
            self.redraw()

        return action(
            self, f"{size:,}", draw, checked=False, tip=f"Draw {count(size, 'new sample')}"
        )

    def _add_one(self) -> None:
        self.count = min(self.settings()["count"] + 1, MOST_SAMPLES)
        self.redraw()

    def _choose_source(self, name: str = Source.GENERATOR.value) -> None:
        self._wanted_source = name
        self.redraw()


def _offer(choice: Choice, fit: Fit, columns: list[int]) -> int:
    """The chosen one of these columns, or else the first."""
    names = [fit.design.columns[j].label for j in columns]
    return columns[names.index(choice.pick(names))]
