from PySide6.QtWidgets import QLabel

from tests.app.sturdiness.trial import Trial


def test_random_actions_raise_nothing_leak_nothing_and_leave_the_right_fit(open_window, tmp_path):
    faults = Trial(open_window(), 1, tmp_path).run(250)
    assert not faults, "\n\n".join(faults.values())


def test_the_trial_notices_an_error_and_a_leak(open_window, tmp_path):
    window = open_window()

    def misbehave():
        for _ in range(5):
            QLabel(window)
        raise ZeroDivisionError

    trial = Trial(window, 1, tmp_path)
    trial.monkey.act = misbehave
    reports = "".join(trial.run(10).values())
    assert "ZeroDivisionError" in reports
    assert "AssertionError: leaked" in reports
