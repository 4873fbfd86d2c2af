"""What the parts share: a result with its target, and ways to time a call, a process or R."""

import math
import os
import resource
import shutil
import subprocess
import sys
import time
from typing import NamedTuple

LINEXPLORER = [sys.executable, "-m", "linexplorer_app"]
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


def against(job, own, peers, lead=GOAL, unit="ms"):
    """`own` should be `lead` times as good as the best of `peers`, of which NaN are absent."""
    peers = {name: value for name, value in peers.items() if not math.isnan(value)}
    if not peers:
        return Result(job, own, unit=unit)
    name = min(peers, key=peers.get)
    basis = f"{peers[name] / own:.2f}× {name} ({_rounded(peers[name])} {unit}); target {lead:.3g}×"
    return Result(job, own, peers[name] / lead, basis, unit)


def race(job, ours, peers, lead=GOAL):
    return against(job, best_time(ours), {k: best_time(run) for k, run in peers.items()}, lead)


def best_time(run, patience=0.5):
    """Milliseconds, as the best of the runs that fit into `patience` seconds.

    A run that takes up to four times that is made twice, since the first may import and allocate.
    """
    times = []
    while sum(times) < (patience if len(times) > 1 else 4 * patience):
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
    probe = ["Rscript", "-e", f"loadNamespace('{package}')"]
    if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True).returncode:
        return None
    return ["Rscript", "-e", script, *map(str, arguments)]


def _rounded(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
