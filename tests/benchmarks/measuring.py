"""What the parts share: a result with its target, and ways to time a call, a process or R."""

import math
import os
import resource
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from functools import cache
from importlib import import_module
from multiprocessing import get_context
from typing import NamedTuple

import numpy as np

LINEXPLORER = [sys.executable, "-m", "linexplorer_app"]
SEED = "LINEXPLORER_BENCHMARK_SEED"
LARGE, INSTANT = 100_000, 100
GOAL = 2
"""How many times as fast as the fastest peer a large computation should be."""


class Result(NamedTuple):
    """Less is better. `allowed` is the target in the same unit; `basis` says where it is from."""

    job: str
    value: float
    allowed: float = math.nan
    basis: str = ""
    unit: str = "ms"

    @property
    def gap(self):
        """Above 1 where the target is missed, and NaN where there is none."""
        return self.value / self.allowed

    def __str__(self):
        gap = "" if math.isnan(self.gap) else f"{self.gap:.2f}"
        return f"{gap:>6}  {self.job:<62}{_rounded(self.value):>8} {self.unit:<3} {self.basis}"


def run_part(name, is_quick, folder):
    """A part is a module whose `measure` yields results. It may leave files where it runs."""
    results, part = [], import_module(f"{__package__}.{name}")
    with chdir(folder):
        for result in part.measure(is_quick):
            print(result, flush=True)
            results.append(result)
    return results


def in_another_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        return fresh.submit(function, *arguments).result()


def against(job, own, peers, lead=GOAL, unit="ms"):
    """`own` should be `lead` times as good as the best of `peers`, of which NaN are absent."""
    peers = {name: value for name, value in peers.items() if not math.isnan(value)}
    if not peers:
        return Result(job, own, unit=unit)
    name = min(peers, key=peers.get)
    basis = f"{peers[name] / own:.2f}× {name} ({_rounded(peers[name])} {unit}); target {lead:.3g}×"
    return Result(job, own, peers[name] / lead, basis, unit)


def race_at(rows, job, ours, peers):
    """For a job with no target of its own. A small one need only keep up, or seem instant."""
    if rows >= LARGE:
        return race(job, ours, peers, GOAL)
    result = race(job, ours, peers, 1)
    if result.allowed < INSTANT:
        return result._replace(allowed=INSTANT, basis=f"{result.basis}, or {INSTANT} ms")
    return result


def race(job, ours, peers, lead):
    """A peer is a function, or else the time that it is known to take."""
    times = {name: best_time(peer) if callable(peer) else peer for name, peer in peers.items()}
    return against(job, best_time(ours), times, lead)


def best_time(run, patience=0.2):
    """Milliseconds, as the best of the runs that fit into `patience` seconds.

    A run that takes up to five times that is made twice, since the first may import and allocate.
    """
    times = []
    while sum(times) < (patience if len(times) > 1 else 5 * patience):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


class Cost(NamedTuple):
    milliseconds: float
    megabytes: float


def process_costs(*commands, repeats=3):
    """The least of each, from start to exit. They take turns, so that a busy spell slows all."""
    rounds = [[_process_cost(command) for command in commands] for _ in range(repeats)]
    return [min(costs) for costs in zip(*rounds, strict=True)]


def _process_cost(command):
    if command is None:
        return Cost(math.nan, math.nan)
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return Cost(1000 * (time.perf_counter() - start), usage.ru_maxrss / 1000)


def peak_megabytes():
    """Of this process so far."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def r_command(package, script, *arguments):
    """None if R or the package is not installed."""
    return ["Rscript", "-e", script, *map(str, arguments)] if _r_has(package) else None


def r_time(package, call, x, y):
    """Milliseconds for R to make the call on `x` and `y`, once it holds them; NaN without R."""
    np.column_stack([x, y]).T.tofile("for_r")
    script = f"""
        a <- matrix(readBin("for_r", "double", {len(y) * (x.shape[1] + 1)}), {len(y)})
        x <- a[, -ncol(a), drop = FALSE]; y <- a[, ncol(a)]; library({package}); times <- NULL
        while (sum(times) < 0.3) {{
            start <- Sys.time(); {call}
            times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
        }}
        cat(1000 * min(times))"""
    command = r_command(package, script)
    return (
        float(subprocess.check_output(command, stderr=subprocess.DEVNULL)) if command else math.nan
    )


@cache
def _r_has(package):
    probe = ["Rscript", "-e", f"find.package('{package}')"]
    return shutil.which("Rscript") and not subprocess.run(probe, capture_output=True).returncode


def _rounded(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
