from tests.fuzzing.run import TARGETS, fuzz

SLOW = {"spss": 2, "stata": 2, "screen": 12}


def test_every_input_ends_in_a_result_or_a_message():
    faults, results = fuzz((name, seed) for name in TARGETS for seed in range(SLOW.get(name, 40)))
    assert not faults, "\n".join(faults)
    assert all(results[name] for name in TARGETS if name not in ("spss", "stata")), results
