"""Running jobs in batches, for speed, while a failure still costs only the job that caused it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from math import ceil
from typing import TypeVar

from mlir_validator.system.workers import Pool, WorkerFailure

Job = TypeVar("Job")
Result = TypeVar("Result")

_BATCHES_PER_WORKER = 4


def run_batched(
    pool: Pool,
    function: Callable[[Sequence[Job]], Sequence[Result]],
    jobs: Sequence[Job],
    kind: Callable[[Job], Hashable],
    largest: int,
    time_limit: float,
) -> Iterator[tuple[Job, Result | WorkerFailure]]:
    """Each job with its result. A batch holds jobs of one `kind`.

    `function` may stop early, and answer for only the first jobs of its batch.
    """
    alone: list[Job] = []
    while jobs or alone:
        shares = 1 if pool.jobs == 1 else pool.jobs * _BATCHES_PER_WORKER
        size = min(largest, ceil(len(jobs) / shares))
        batches: list[Sequence[Job]] = [*([job] for job in alone), *_batches(jobs, kind, size)]
        left: list[Job] = []
        alone = []
        for batch, results in pool.run(function, batches, time_limit):
            if not isinstance(results, WorkerFailure):
                yield from zip(batch, results, strict=False)
                left += batch[len(results) :]
            elif len(batch) == 1:
                yield batch[0], results
            else:
                alone += batch
        jobs = left


def _batches(jobs: Sequence[Job], kind: Callable[[Job], Hashable], size: int) -> list[list[Job]]:
    groups: dict[Hashable, list[Job]] = {}
    for job in jobs:
        groups.setdefault(kind(job), []).append(job)
    return [group[at : at + size] for group in groups.values() for at in range(0, len(group), size)]
