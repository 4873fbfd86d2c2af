import json
import os
import subprocess
import sys

import numpy as np
import pytest

from linexplorer.document import linx
from linexplorer_app.cli import main
from tests.backend.document.actions import trial
from tests.samples import sample_path

CARS = sample_path("cars")


def run(*arguments, code="from linexplorer_app.cli import main; sys.exit(main())", **environment):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("QT_", "DISPLAY", "WAYLAND"))}
    command = [sys.executable, "-c", f"import sys; {code}", *arguments]
    return subprocess.run(
        command, env=kept | environment, capture_output=True, text=True, timeout=60
    )


def test_the_summary_as_text(capsys):
    assert main(["fit", CARS, "dist ~ speed", "--rows"]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["speed", "3.93241", "0.415513", "9.464", "1.5e-12", "3.09696", "4.76785"] in lines
    assert lines[-1][0] == "50"


def test_json_has_null_for_what_is_undefined(capsys):
    assert main(["fit", CARS, "dist ~ speed + I(2 * speed)", "--json", "--level", "0.9"]) == 0
    result = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert result["coef"] == [pytest.approx(-17.5790948905), pytest.approx(3.93240875912), None]
    assert result["low"][1] == pytest.approx(3.235501)


def test_predict(capsys, tmp_path):
    (new := tmp_path / "new.csv").write_text("Speed,note\n21,a\n40,b\n,c\n")
    assert main(["predict", CARS, "dist ~ speed", str(new), "--json"]) == 0
    printed = capsys.readouterr()
    result = json.loads(printed.out)
    assert result["low"] == [pytest.approx(33.42257), pytest.approx(102.3311), None]
    assert result["extrapolated"] == [False, True, False]
    assert "Extrapolated" in printed.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["fit", "nowhere.csv", "y ~ x"], "nowhere.csv"),
        (["fit", CARS, "dist ~ sped"], "Did you mean “speed”"),
        (["fit", CARS, "dist ~ speed", "--weights", "1/(speed - 4)"], "infinite in row 1"),
        (["predict", CARS, "dist ~ speed", sample_path("trees")], "no column “speed”"),
        (["nowhere.csv"], "nowhere.csv"),
        (["--view", "scater"], "scatter"),
    ],
)
def test_faulty_input_gets_status_two_and_its_cause(capsys, arguments, cause):
    assert main(arguments) == 2
    printed = capsys.readouterr()
    assert (printed.out, cause in printed.err) == ("", True)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    "environment", [{}, {"QT_QPA_PLATFORM": "xcb"}, {"QT_QPA_PLATFORM": "none"}]
)
def test_without_a_display_it_points_to_the_subcommands(environment):
    done = run(**environment)
    assert done.returncode == 2
    assert "display" in done.stderr
    assert "linexplorer fit" in done.stderr


def test_a_document_says_that_its_data_was_altered(capsys, tmp_path):
    document = trial("yield ~ dose")
    linx.save(path := tmp_path / "a.linx", document, {})
    assert main(["fit", str(path)]) == 0
    assert "altered" not in capsys.readouterr().out
    linx.save(path, document.with_edits(document.edits.excluding(np.array([8]))), {})
    assert main(["fit", str(path), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["n"] == 8
    assert "1 point excluded" in "".join(result["notes"])
    (new := tmp_path / "new.csv").write_text("dose\n4\n")
    assert main(["predict", str(path), str(new), "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["fit"] == [pytest.approx(np.dot(result["coef"], [1, 4]))]
    assert "1 point excluded" in printed.err
