"""Generated tilings: right ones are proved, and broken ones never are."""

from hypothesis import HealthCheck, given, settings

from mlir_validator.checking.prover.matching import FoldMatch
from support.tilings import FAULTS, seeded_tiling, tilings
from support.tilings_trials import trials


def broken_sample(seeds):
    return trials([seeded_tiling(seed, broken=True) for seed in seeds], quick=True)


def test_no_broken_tiling_of_a_seeded_sample_is_proved():
    done = list(broken_sample(range(1, 60)))
    assert [seed for seed, trial in enumerate(done, 1) if trial.is_wrong_proof] == []
    assert not any("internal error" in trial.reason for trial in done)
    assert {trial.tiling.fault for trial in done if trial.refuted_by} >= set(FAULTS) - {"order"}


def test_right_tilings_are_proved():
    done = list(trials([seeded_tiling(seed) for seed in range(1, 25)], quick=True))
    assert not any(trial.refuted_by for trial in done)
    # Seed 13 unrolls a nest of loads whose terms use an index, which is beyond the prover.
    assert {seed for seed, trial in enumerate(done, 1) if trial.prover != "proved"} <= {13}


@settings(
    max_examples=12,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(tilings(broken=True))
def test_no_drawn_fault_is_proved(tiling):
    [trial] = trials([tiling], quick=True)
    assert not trial.is_wrong_proof


def test_a_prover_that_skips_a_check_is_caught(monkeypatch):
    monkeypatch.setattr(FoldMatch, "require", lambda *_: None)
    assert any(trial.is_wrong_proof for trial in broken_sample(range(1, 30)))
