import threading
import time

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QRectF
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_info, threadpool_limits

from linexplorer_app.plot.drawing.pacing import CROWDED_SECONDS, LEAST_SECONDS, Slices
from linexplorer_app.plot.rows import census
from linexplorer_app.plot.rows.density import Grid, Tally
from linexplorer_app.state import commands
from linexplorer_app.state.worker import Motion, Worker
from tests.app.driving import finish_work, has_colour, hold, hold_handle, move, plane_data, release

AREA = QRectF(30, 20, 200, 120)


@pytest.mark.parametrize("spread", [1, 25, 400])
@pytest.mark.parametrize("centre", [(100, 70), (29, 19), (231, 100), (-500, 900)])
def test_a_cropped_image_covers_just_the_pixels_near_a_point(qapp, centre, spread):
    noise = np.random.default_rng(spread).normal(size=(2, 60))
    pixels = (np.floor(np.array(centre)[:, None] + spread * noise) + 0.5).astype(np.float32)
    (tally := Tally(Grid(AREA, 1))).add(pixels, np.zeros(60, np.uint8), 1)
    target, image = tally.discs(0, "#000000", "#000000", 10, 1.0)
    image = image.convertToFormat(QImage.Format.Format_ARGB32)
    alpha = np.frombuffer(image.constBits(), np.uint8)[3::4].reshape(image.height(), -1)
    drawn = np.zeros((120, 200), bool)
    left, top, width, height = map(int, target.translated(-AREA.topLeft()).getRect())
    drawn[top : top + height, left : left + width] = alpha > 0
    y, x = np.mgrid[20:140, 30:230] + 0.5
    distances = np.hypot(x[..., None] - pixels[0], y[..., None] - pixels[1])
    assert np.array_equal(drawn, distances.min(axis=2) < 2.45)


@pytest.mark.parametrize("size", [3000, 12_000, 40_000])
def test_a_sample_keeps_the_stragglers_and_the_density_everywhere(size):
    pixels = np.random.default_rng(0).normal([[130], [80]], 10, (2, 300_000)).astype(np.float32)
    pixels[:, stragglers := [10, 222_222, 299_999]] = [[40, 200, 220], [30, 130, 30]]
    *pauses, survey = census._surveying(pixels, np.zeros(300_000, np.uint8), Grid(AREA, 1))
    places, weights = survey.sample.first(size)
    assert pauses
    assert len(places) <= size
    assert weights[np.searchsorted(places, stragglers)].tolist() == [1, 1, 1]
    assert set(stragglers) <= set(places.tolist())
    radii, rings = np.hypot(pixels[0] - 130, pixels[1] - 80), [0, 10, 20, 27, 34, 41]
    sampled = np.histogram(radii[places], rings, weights=weights)[0]
    assert sampled == pytest.approx(np.histogram(radii, rings)[0], rel=0.25)


@pytest.mark.parametrize("seed", [0, 1, 42])
def test_a_sample_does_not_follow_data_that_were_drawn_with_a_common_seed(seed):
    shares = np.random.default_rng(seed).random((2, 100_000))
    pixels = (shares * [[200], [120]] + [[30], [20]]).astype(np.float32)
    *_, survey = census._surveying(pixels, np.zeros(100_000, np.uint8), Grid(AREA, 1))
    assert shares[0, survey.sample.first(5000)[0]].mean() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("is_asked_in_motion", [False, True])
def test_only_earlier_jobs_wait_while_something_moves(qapp, monkeypatch, is_asked_in_motion):
    monkeypatch.setattr("linexplorer_app.state.worker.STILL_AFTER", 60)
    go, passed, worker = threading.Event(), threading.Event(), Worker(owner := QObject())
    Motion.note(is_asked_in_motion)
    worker.run(lambda progress: (go.wait(), progress(0), passed.set()), print, print)
    Motion.note(True)
    go.set()
    has_passed = passed.wait(5 if is_asked_in_motion else 0.1)
    Motion.note(False)
    worker.wait()
    assert (has_passed, passed.is_set()) == (is_asked_in_motion, True)
    del owner


def test_a_cloud_is_sampled_while_it_moves_and_whole_at_rest(open_window, qtbot):
    view = open_window(plane_data(200_000), "y ~ a", ["scatter"]).view("scatter")
    cloud = view.panel.points.used
    view.panel.frame.zoom(2, np.array([200.0, 200.0]))
    view.canvas.stir(view.panel)
    view.grab()
    assert cloud.is_sampled
    qtbot.waitUntil(lambda: not cloud.is_sampled)


def test_pages_of_formulas_leave_no_workers_behind(open_window):
    window, counts = open_window(plane_data(), "y ~ a", ["scatter"]), []
    for _ in range(2):
        window.docks.clear()
        window.view("formulas")
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        counts.append(len(window.findChildren(Worker)))
    assert counts[0] == counts[1]


@pytest.mark.parametrize(("n", "is_kept"), [(30, False), (400_000, True)])
def test_the_loss_surface_is_only_kept_if_a_drag_changes_it_unseen(open_window, n, is_kept):
    window = open_window(plane_data(n), "y ~ a + b", ["residuals", "loss"])
    end = hold(view := window.view("residuals"), 3, 0, -60)
    assert window.view("loss").canvas.panels[0].is_as_at_rest() == is_kept
    release(view, end)


def test_many_plots_share_the_time_of_one_turn(qapp):
    slices, granted = Slices(), []
    for then in (lambda: None, qapp.processEvents, qapp.processEvents):
        with slices.share() as seconds:
            granted.append(seconds)
            time.sleep(CROWDED_SECONDS)
        then()
    assert granted == [LEAST_SECONDS, 0, LEAST_SECONDS]


def at_rest(window, name, qtbot):
    view = window.view(name)
    finish_work(window)
    qtbot.waitUntil(lambda: bool(view.grab()) and view.canvas.is_complete)
    return view


def test_a_switch_is_obeyed_while_a_picture_is_kept(open_window, qtbot):
    view = at_rest(open_window(plane_data(100_000), "y ~ a", ["scatter"]), "scatter", qtbot)
    end = hold(view, 3, 0, -30)
    before = view.canvas.grab().toImage()
    view.shows.means.trigger()
    assert view.canvas.grab().toImage() != before
    release(view, end)


def test_points_stay_as_they_were_drawn_while_only_their_line_moves(open_window, qtbot):
    window = open_window(plane_data(100_000), "y ~ a", ["scatter"])
    commands.set_guess(window.workspace, window.fit.coef)
    view = at_rest(window, "scatter", qtbot)
    cloud = view.panel.points.used
    whole = cloud.picture
    end = hold_handle(view, "Your line, handle 1", 0, -60)
    assert cloud.picture is not whole
    assert cloud._points is whole
    view.panel.frame.zoom(2, np.array([200.0, 200.0]))
    view.canvas.stir(view.panel)
    view.grab()
    assert cloud._points is cloud.picture
    release(view, end)


def test_a_search_that_waits_for_a_drag_is_drawn_once_and_then_left(open_window, qtbot):
    columns = np.random.default_rng(0).normal(size=(17, 40))
    data = dict(zip(["y", *(f"x{j}" for j in range(16))], columns, strict=True))
    window = open_window(data, "y ~ .", ["observed", "subsets"])
    finish_work(window)
    view, subsets = window.view("observed"), window.view("subsets")
    end = hold(view, 3, 0, -30)
    scene = subsets.scene
    move(view, end - QPoint(0, 10))
    assert subsets.scene is scene
    assert scene.validation_remark == "updating…"
    release(view, end)
    finish_work(window)
    assert subsets.scene.subsets.best.rss[-1] == pytest.approx(window.fit.rss)


@pytest.mark.parametrize("level", ["a rare reference", "rare", "dummy"])
def test_a_cloud_follows_rare_rows_whose_line_alone_moves(open_window, qtbot, level):
    data, rare = plane_data(100_000), [11, 50_001, 77_777]
    noise = np.random.default_rng(1).normal(size=(3, 100_000))
    data |= {"c": noise[0], "d": noise[1], "e": noise[2], "g": data["g"].astype("U20")}
    if level == "dummy":
        data["g"] = np.zeros(100_000)
    data["g"][rare] = 1 if level == "dummy" else level
    data["a"][rare], data["b"][rare], data["y"][rare] = 3, 3, 23
    window = open_window(data, "y ~ a + b + c + d + e + g", ["residuals"])
    view = at_rest(window, "residuals", qtbot)
    window.workspace.set(selection=np.array(rare[-1:]))
    window.workspace.drag(lambda batch: {"y": batch.values["y"] + 12})
    at = view.position_of(rare[1])
    assert window.fit.residuals[rare[1]] == pytest.approx(-4, abs=0.1)  # clear of the crowd
    assert not has_colour(view, at, view.snapshot.theme.paper, reach=0)
    window.workspace.cancel()


def test_blas_keeps_to_one_thread_only_while_a_job_runs(qapp):
    def threads(progress=None):
        pools = (pool for pool in threadpool_info() if "numpy" in pool["filepath"])
        return [pool["num_threads"] for pool in pools if pool["user_api"] == "blas"]

    worker, seen = Worker(owner := QObject()), []
    with threadpool_limits(2, "blas"):
        if threads() != [2]:
            pytest.skip("numpy has no pool of threads of its own")
        worker.run(threads, seen.append, seen.append)
        worker.wait()
        assert (seen, threads()) == ([[1]], [2])
    owner.deleteLater()
