"""A report of a million rows, against the summary of them and the report of a small file.

python -m tests.benchmarks.reporting
"""

import sys
import tempfile
from pathlib import Path

from tests.benchmarks.loading import OURS, report, write


def main(folder):
    small, large = write(folder / "small.csv", 200), write(folder / "large.csv", 1_000_000)
    fit = report("fit, 1,000,000 × 11", OURS, large, repeats=3)
    for ending in ("html", "pdf"):
        target = folder / f"report.{ending}"
        command = [sys.executable, "-m", "linexplorer_app", "report", "-o", target]
        allowed = 3 * fit + report(f"{ending} report, 200 × 11", command, small, repeats=3)
        taken = report(f"{ending} report, 1,000,000 × 11", command, large, repeats=3)
        size = target.stat().st_size / 1e6
        print(f"  {taken / allowed:.2f} of the time allowed; {size:.2f} MB, of 5 allowed")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
