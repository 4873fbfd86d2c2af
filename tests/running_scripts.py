"""Runs exported scripts, many in one process, and collects their tables."""

import shutil
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest

PYTHON = """
import contextlib, io, json, runpy, sys, traceback, warnings
for path in sys.argv[1:]:
    with (
        open(path + ".out", "w", encoding="utf-8") as out, contextlib.redirect_stdout(out),
        open(path + ".err", "w", encoding="utf-8") as err, contextlib.redirect_stderr(err),
    ):
        try:
            runpy.run_path(path)["table"].to_numpy().T.tofile(path + ".bin")
        except Exception:
            traceback.print_exc()
"""
R = """
for (path in commandArgs(TRUE)) {
  Sys.setlocale("LC_CTYPE", "C")
  faults <- character()
  note <- function(fault) faults <<- c(faults, conditionMessage(fault))
  sink(paste0(path, ".out"))
  tryCatch(withCallingHandlers({
    place <- new.env()
    source(path, place)
    writeBin(c(place$table), paste0(path, ".bin"))
  }, warning = function(fault) { note(fault); invokeRestart("muffleWarning") }), error = note)
  sink()
  writeLines(faults, paste0(path, ".err"))
}
"""


@dataclass
class Run:
    script: str
    printed: str
    faults: str
    numbers: np.ndarray

    def columns(self, rows):
        if "there is no package called" in self.faults:
            pytest.skip(self.faults)
        assert len(self.numbers), self.faults
        return self.numbers.reshape(-1, rows)


def run_scripts(language, scripts, folder):
    """By the same keys as `scripts`. They run in `folder`."""
    if language == "r" and not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    paths = [folder / f"script{k}.{language}" for k in range(len(scripts))]
    for path, script in zip(paths, scripts.values(), strict=True):
        path.write_text(script, encoding="utf-8")
    driver = folder / "driver"
    driver.write_text(R if language == "r" else PYTHON)
    program = "Rscript" if language == "r" else sys.executable
    subprocess.run([program, driver, *paths], cwd=folder, check=True, capture_output=True)

    def collected(path):
        out, err, numbers = (path.with_name(f"{path.name}.{k}") for k in ("out", "err", "bin"))
        texts = (each.read_text(encoding="utf-8") for each in (path, out, err))
        return Run(*texts, np.fromfile(numbers) if numbers.exists() else np.empty(0))

    return dict(zip(scripts, map(collected, paths), strict=True))
