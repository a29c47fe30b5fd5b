from types import SimpleNamespace

import pytest

from mlir_validator.system.batches import map_batched


@pytest.mark.parametrize(("kind", "sizes"), [("crashed", [16, 8, 4, 2, 1]), ("hung", [16, 1])])
def test_a_crash_is_narrowed_down_by_halves_and_a_hang_at_once(kind, sizes):
    failure, spoiled = SimpleNamespace(kind=kind), []

    def run(batch):
        if 5 not in batch:
            return [-job for job in batch]
        spoiled.append(len(batch))
        return failure

    assert map_batched(run, range(16), 16) == [failure if job == 5 else -job for job in range(16)]
    assert spoiled == sizes


def test_a_batch_holds_one_kind_and_a_job_without_a_result_runs_alone():
    batches = []

    def run(batch):
        batches.append("".join(batch))
        return [None if job == "b" and batch[1:] else job * 2 for job in batch]

    assert map_batched(run, "aXbYcd", 3, str.isupper) == ["aa", "XX", "bb", "YY", "cc", "dd"]
    assert batches == ["abc", "d", "XY", "b"]
