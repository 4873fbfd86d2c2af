"""The best subset of each size, where greed misses it, and which size the criteria prefer."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from linexplorer.choosing.subsets.pool import Subset
from linexplorer.choosing.subsets.results import Subsets as Results
from linexplorer.choosing.subsets.scores import CRITERIA
from linexplorer.choosing.subsets.steps import PATHS
from linexplorer.model.formula import Model
from linexplorer.wording import count, number, share
from linexplorer_app.controls.basic import button, reason_of, row, tool_button
from linexplorer_app.controls.progress import WorkIndicator
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.plot_view import Caption, PlotView
from linexplorer_app.state import commands
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import Obstacle
from linexplorer_app.views.subsets.criteria import CriterionPanel, ValidationPanel
from linexplorer_app.views.subsets.grid import GridPanel
from linexplorer_app.views.subsets.origins import Offer, Origins
from linexplorer_app.views.subsets.rss import RssPanel
from linexplorer_app.views.subsets.scene import Scene, Target
from linexplorer_app.views.subsets.searching import Searching


class Subsets(PlotView):
    name, title = "subsets", "Subsets"
    needs_least_squares = True
    caption_lines, footer_lines = 2, 1
    hint = "More terms never fit worse; the criteria say when to stop."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.searching = Searching(self, self.redraw)
        self.forced: frozenset[str] = frozenset()
        self.scene: Scene | None = None
        self._origins = Origins()
        self._offer: Memo[Offer] = Memo()
        self._among = ""
        self._stalled: object = None
        self._is_waiting = False
        """Whether an obstacle on screen is only the state of the search, which must be kept."""

        self.rss = RssPanel()
        self.grid = GridPanel(self.rss)
        self.criteria = [CriterionPanel(place, name) for place, name in enumerate(CRITERIA)]
        self.criteria.append(ValidationPanel(len(CRITERIA), "cv"))
        self._panels = self.rss, self.grid, *self.criteria

        self.all_columns = self.switch("All columns", tip="Search the table's other columns too")
        self.remembered["all_columns"] = self.all_columns
        self._widen = tool_button(self.all_columns)
        self._go_on = button("Search on", self._search_on)
        self._go_on.setToolTip("Search again, without a time limit")
        self._go_on.hide()
        self.controls[:0] = self._indicators(), self._go_on, self._widen

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        self._is_waiting = False
        if obstacle := super().find_obstacle(snapshot):
            return obstacle
        study, is_wide = snapshot.study, self.all_columns.isChecked()
        self._among, model, can_widen = self._offer.get(
            (study, is_wide),
            lambda: self._origins.offer(study.document.model, study.table, is_wide),
        )
        self._widen.setVisible(can_widen)
        if not model.terms:
            return self.lack_of_predictors("There are no terms to choose among.")
        searching, self._is_waiting = self.searching, True
        searching.follow(snapshot, model, self.forced)
        self._go_on.setVisible(searching.is_unfinished)
        self._later.setVisible(not searching.search.worker.is_busy)
        if (problem := searching.problem) and is_wide:
            return Obstacle(
                reason_of(problem), "Search the model's terms", self.all_columns.trigger
            )
        if problem:
            return Obstacle(reason_of(problem))
        if searching.search.latest is None and searching.is_unfinished:
            return Obstacle("The search was stopped.", "Search on", self._search_on)
        if searching.search.latest is None:
            return Obstacle(f"Searching among {count(len(model.terms), 'term')}.")
        return None

    def draw(self, snapshot: Snapshot) -> None:
        """A search that waits for the end of a drag has nothing new to show until then."""
        searching, last, self._stalled = self.searching, self._stalled, None
        if snapshot.drag and searching.is_behind and not snapshot.is_figure:
            results = searching.search.latest, searching.validation.latest, searching.is_unfinished
            self._stalled = results, snapshot.theme, snapshot.zoom
        if not self._stalled or self._stalled != last:
            super().draw(snapshot)

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        searching, outcome = self.searching, self.searching.search.latest
        assert outcome
        self._is_waiting = False
        subsets, cv = outcome.subsets, searching.validation.latest
        is_alike = self.scene is not None and self.scene.subsets.formula == subsets.formula
        order = self.scene.order if self.scene and is_alike and snapshot.is_moving else None
        self.scene = Scene(
            subsets,
            outcome.dots,
            cv,
            self._validation_remark(),
            _subset_of(snapshot.study.document.model, subsets.fit.model),
            order or _order_of_entry(subsets),
            self.choose,
            self.force,
            self._pointed,
        )
        for panel in self._panels:
            panel.scene = self.scene
            if not is_alike:  # what the mouse pointed at was a subset of other terms
                panel.active_handle = None
        return self._panels

    def choose(self, subset: Subset) -> None:
        """Makes a candidate the current model."""
        if self.scene is None or self.snapshot.is_moving:
            return
        formula, table = self.scene.scores([subset]).formulas[0], self.snapshot.study.table
        knots = self.scene.subsets.fit.model.knots

        def chosen(model: Model) -> Model:
            model = replace(model, knots=knots).with_formula(formula, table)
            self._origins.chosen_from[model.formula] = self._among
            return replace(model, is_selected=True)

        commands.change_model(self.workspace, chosen)

    def force(self, label: str) -> None:
        """Keeps a term in every subset, or lets it go again."""
        self.forced ^= {label}
        self.redraw()

    def caption(self) -> Caption:
        theme, tip = self.snapshot.theme, self.snapshot.tip
        advice = tip(" Click a subset to use it, or a name to force it in.")
        hint = Words(self.hint + advice, theme.muted)
        is_long = hint.width > 1.05 * self.canvas.room.width() - 20
        return [self._status(), [hint._replace(text=self.hint) if is_long else hint]]

    def footer(self) -> Caption:
        scene, theme, pointed = self.scene, self.snapshot.theme, self._pointed()
        subset = pointed.subset if pointed else scene.current if scene else None
        if scene is None or subset is None:
            return []
        scores = scene.scores([subset])
        figures = (
            f"RSS {number(scores.rss[0], 5, scene.subsets.best.rss[0])}    "
            f"adjusted R² {share(scores.adjusted_r2[0])}    BIC {number(scores.bic[0], 2, 1)}    "
        )
        shade = theme.ink if pointed else theme.fit
        return [
            [
                Words(figures, theme.muted),
                Words(scores.formulas[0].replace("`", ""), shade, 12, True),
            ]
        ]

    def describe(self) -> str:
        if self.scene is None:
            return "Searching."
        verdicts = [f"{panel.title}: {panel.verdict()}." for panel in self.criteria]
        paths = [f"{name.capitalize()} {self.scene.subsets.verdict(name)}." for name in PATHS]
        status = " ".join("".join(words.text for words in self._status()).split())
        return " ".join([status, *verdicts, *paths])

    def readings(self) -> Mapping[str, float]:
        """The size that each criterion prefers."""
        sizes = {panel.name: panel.preferred() for panel in self.criteria} if self.scene else {}
        return {name: size for name, size in sizes.items() if size is not None}

    def settings(self) -> dict[str, Any]:
        among = self._origins.worth_saving(self.workspace.document.model.formula)
        return super().settings() | {"forced": sorted(self.forced), "chosen_from": among}

    def restore(self, settings: Mapping[str, Any]) -> None:
        super().restore(settings)
        with suppress(TypeError, ValueError):
            self.forced = frozenset(map(str, settings.get("forced", ())))
            pairs = dict(settings.get("chosen_from", {})).items()
            self._origins.chosen_from = {str(chosen): str(among) for chosen, among in pairs}
        self._offer = Memo()

    def rest(self) -> None:
        super().rest()
        self.scene = self._stalled = None
        if not (self._is_waiting and self.isVisible()):
            self._go_on.hide()
            self.searching.forget()
        self._is_waiting = False

    def _indicators(self) -> QWidget:
        """One at a time: that of cross-validation waits for the search to end."""
        searching = self.searching
        tip = "Keep the best subsets found so far"
        pooling, search, cv = (
            WorkIndicator(s.worker, searching.stop, tip) for s in searching.stages
        )
        self._later, holder = QWidget(), QWidget()
        for widget, layout in ((self._later, row(cv)), (holder, row(pooling, search, self._later))):
            widget.setLayout(layout)
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)
        return holder

    def _status(self) -> list[Words]:
        assert self.scene
        subsets, theme, searching = self.scene.subsets, self.snapshot.theme, self.searching
        pool, dots = subsets.pool, self.scene.dots
        among = f"All {count(len(dots[1]), 'subset')}" if dots else "Subsets"
        forced = f", {len(pool.forced)} forced in" if pool.forced else ""
        dropped = sum(len(each.rows) for each in subsets.fit.observations.left_out)
        rows = count(subsets.n, "row") + (f" ({dropped:,} left out)" if dropped else "")
        warning = ""
        if searching.is_behind or not searching.search.is_current:
            warning = "Out of date.  " if searching.is_unfinished else "Updating…  "
        elif not subsets.is_proven:
            proven = takewhile(subsets.proven_sizes.__contains__, pool.sizes)
            warning = f"Not proven beyond {count(max(proven, default=0), 'term')}.  "
        text = f"{among} of {count(len(pool), 'term')}{forced}, on the same {rows}."
        return [Words(warning, theme.problem, 12, True), Words(text, theme.ink, 12, True)]

    def _validation_remark(self) -> str:
        stage = self.searching.validation
        if self.searching.is_preselected:
            return "not on selected terms"
        if stage.problem:
            return "too few rows"
        if self.snapshot.is_moving or not stage.is_current:
            return "stopped" if stage.is_stopped else "updating…"
        return "" if stage.latest and stage.latest.is_proven else "not proven"

    def _pointed(self) -> Target | None:
        return next((panel.target for panel in self._panels if panel.target), None)

    def _search_on(self) -> None:
        self.searching.go_on()
        self.redraw()


def _subset_of(model: Model, pool: Model) -> Subset:
    own = set(map(frozenset, model.terms))
    return frozenset(k for k, term in enumerate(pool.terms) if frozenset(term) in own)


def _order_of_entry(subsets: Results) -> list[int]:
    """The terms that are in most often come first, which makes the grid a staircase."""
    is_in = np.array([subsets.pool.mask(each.terms) for each in subsets.best.candidates])
    order: list[int] = np.argsort(-is_in.sum(axis=0), kind="stable").tolist()
    return order
