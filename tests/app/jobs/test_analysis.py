"""An analyst's job, from a wide CSV to a script, with a crash in the middle."""

import runpy
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from linexplorer.document import linx
from linexplorer_app.dialogs.scoring import ScoringDialog
from tests.app.driving import click, handle_at, press_button, tap
from tests.app.jobs import hands
from tests.app.jobs.files import house_sales
from tests.app.jobs.first_half import REASON
from tests.app.jobs.hands import command, naming, rest

ROWS = 6000
BEFORE = "np.log(price) ~ np.log(area) + region + np.log(area):region"
TRUE_MODEL = f"{BEFORE} + age + station_km"


def run_until_killed(path, home):
    """Returns what it saw in the sheet. It is killed once its last step has been copied."""

    def is_copied():
        assert process.poll() is None
        return any(linx.load(copy)[0].edits.exclusions for copy in home.glob("unsaved-*.linx"))

    module, root = "tests.app.jobs.first_half", Path(__file__).parents[3]
    arguments = [sys.executable, "-m", module, path]
    with subprocess.Popen(arguments, cwd=root, stdout=subprocess.PIPE, text=True) as process:
        try:
            seen = process.stdout.readline().split()
            hands.until(is_copied)
        finally:
            process.kill()
    return seen


def assert_same(fit, oracle):
    """By size, since the two name and order their columns differently."""
    mine, theirs = np.argsort(fit.coef), np.argsort(oracle.params.to_numpy())
    assert fit.n == oracle.nobs
    assert_allclose(fit.coef[mine], oracle.params.iloc[theirs], rtol=1e-8)
    assert_allclose(fit.se[mine], oracle.bse.iloc[theirs], rtol=1e-8)


def test_an_analysis(open_window, home, tmp_path):
    house_sales(ROWS, 0).write_csv(path := tmp_path / "sales.csv")
    house_sales(300, 1).drop("price").write_csv(other := tmp_path / "listings.csv")
    sales = pd.read_csv(path).query("status == 'completed'")
    first = smf.ols(BEFORE, sales).fit()
    worst = first.resid.index[np.sort(np.argsort(first.get_influence().cooks_distance[0])[-3:])]
    assert run_until_killed(path, home) == ["sale_id", "price", "area", *sales.sale_id[worst]]

    window = open_window()
    press_button(window.offer, "Recover")
    rest(window)
    sales = sales.drop(worst)
    assert_same(window.fit, smf.ols(BEFORE, sales).fit(cov_type="HC3"))
    assert window.workspace.document.edits.exclusions[REASON].tolist() == worst.tolist()
    assert set(window.docks.open_names) == {"influence", "data"}

    command(window, "View", "Choose", "Subsets")
    view = window.view("subsets")
    tap(window, view.all_columns)
    rest(window)
    click(view, handle_at(view, f"BIC of {view.readings()['bic']:.0f}"))
    rest(window)
    chosen = smf.ols(TRUE_MODEL, sales).fit(cov_type="HC3")
    assert_same(window.fit, chosen)
    assert "selected by a search" in window.view("summary").describe()

    command(window, "Model", "Predict other rows")
    dialog = window.findChild(ScoringDialog)
    for label, file in (("Another file…", other), ("Save…", scored := tmp_path / "scored.csv")):
        with naming(file):
            press_button(dialog, label)
        rest(window)
    hands.dismiss(dialog)
    scores, listings = pd.read_csv(scored), pd.read_csv(other)
    assert scores.sale_id.equals(listings.sale_id)
    assert_allclose(scores["predicted log(price)"], chosen.predict(listings))
    assert_allclose(scores["Median price"], np.exp(chosen.predict(listings)))

    command(window, "Share", "Script")
    with naming(script := tmp_path / "analysis.py"):
        press_button(window.handover.script_dialog, "Save…")
    rest(window)
    assert '"sales.csv"' in (text := script.read_text())
    assert REASON in text
    with chdir(tmp_path):
        assert_same(window.fit, runpy.run_path(script)["fit"])
