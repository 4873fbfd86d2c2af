"""How far the drawing has come, and what a scenario does to the Gauss–Markov theorem."""

from linexplorer.theory.sampling.gauss_markov import (
    CORRELATION,
    SPREAD_RATIO,
    WILD_SHARE,
    Race,
    Scenario,
)
from linexplorer.theory.sampling.refits import Samples
from linexplorer.wording import count, number
from linexplorer_app.state.running import Running


def status(running: Running[Samples | Race], wanted: int) -> str:
    result = running.latest
    if running.problem:
        return str(running.problem)
    drawn = result.drawn if result is not None and running.is_current else 0
    if not running.is_finished:
        doing = "Stopped at" if running.is_stopped else "Drawing:"
        slow = result.entrants[-1] if isinstance(result, Race) and drawn == wanted else None
        whose = f" for {slow.name.lower()}" if slow else ""
        return f"{doing} {slow.drawn if slow else drawn:,} of {wanted:,}{whose}."
    if isinstance(result, Samples) and (lost := drawn - len(result)):
        return f"{count(drawn, 'sample')}; {lost:,} lack the rows for a fit and are left out."
    return f"{count(drawn, 'sample')}."


def verdict(race: Race) -> str:
    """It follows the theorem's own words."""
    first, second, *_, shrunken, robust = race.entrants
    lead = f"has {_times(second.variance / first.variance)} the variance"
    match race.scenario:
        case Scenario.UNEQUAL:
            return (
                f"Here the errors’ spread grows {SPREAD_RATIO:g}-fold along the predictor. "
                f"Weighted least squares is told so, and {lead}."
            )
        case Scenario.CORRELATED:
            return (
                f"Here each row’s error has correlation {CORRELATION:g} with the next. "
                f"Generalised least squares is told so, and {lead}."
            )
        case Scenario.HEAVY:
            ratio = _times(robust.simulated[2] / first.simulated[2])
            result = f", and has {ratio} the mean squared error" if robust.drawn else ""
            return (
                f"The assumptions hold, but {WILD_SHARE:.0%} of the errors are wild. "
                f"Least absolute deviations is not linear{result}."
            )
        case Scenario.WEAK:
            ratio = _times(shrunken.mean_squared_error / first.variance)
            return (
                "The assumptions hold, but the truth is only one standard error from 0. "
                f"Shrinking is biased, and has {ratio} the mean squared error."
            )
    ratio = _times(min(each.variance for each in race.entrants[1:-2]) / first.variance)
    return (
        f"The assumptions hold, and the best such rival has {ratio} the variance. "
        "The theorem does not cover the last two."
    )


def _times(ratio: float) -> str:
    return f"{number(ratio, 3, like=1)} times"
