"""Runs jobs in batches, for speed, while a failure still costs only the job that caused it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from math import ceil
from typing import Protocol, TypeVar


class Failure(Protocol):
    """What a batch gives in place of its results."""

    @property
    def kind(self) -> str: ...


Job = TypeVar("Job")
Result = TypeVar("Result")
Failed = TypeVar("Failed", bound=Failure)

_BATCHES_PER_WORKER = 4


def run_batched(
    run: Callable[[list[list[Job]]], Iterable[tuple[list[Job], Sequence[Result | None] | Failed]]],
    jobs: Sequence[Job],
    largest: int,
    kind: Callable[[Job], Hashable] = lambda job: None,
    workers: int = 1,
) -> Iterator[tuple[Job, Result | Failed]]:
    """Each job with its result, or with the failure that it causes when it is alone.

    `run` gives each of its batches, which holds jobs of one `kind`, with the results. It may
    answer for only the first jobs, and in a batch of several, None has that job run alone.
    """
    shares = 1 if workers == 1 else workers * _BATCHES_PER_WORKER
    suspects: list[list[Job]] = []
    while jobs or suspects:
        batches = suspects + _batches(jobs, kind, min(largest, ceil(len(jobs) / shares)))
        left: list[Job] = []
        suspects = []
        for batch, outcome in run(batches):
            if isinstance(outcome, Sequence):
                left += batch[len(outcome) :]
                for job, result in zip(batch, outcome, strict=False):
                    if result is None:
                        suspects.append([job])
                    else:
                        yield job, result
            elif len(batch) == 1:
                yield batch[0], outcome
            else:
                # Halving would wait again, at each level, for a limit to be reached.
                size = ceil(len(batch) / 2) if outcome.kind == "crashed" else 1
                suspects += _batches(batch, kind, size)
        jobs = left


def map_batched(
    run: Callable[[list[Job]], Sequence[Result | None] | Failed],
    jobs: Sequence[Job],
    largest: int,
    kind: Callable[[Job], Hashable] = lambda job: None,
) -> list[Result | Failed]:
    """As `run_batched`, with one batch at a time, and the results in the order of `jobs`."""

    def run_each(
        batches: list[list[int]],
    ) -> Iterator[tuple[list[int], Sequence[Result | None] | Failed]]:
        return ((batch, run([jobs[at] for at in batch])) for batch in batches)

    numbered = run_batched(run_each, range(len(jobs)), largest, lambda at: kind(jobs[at]))
    results = dict(numbered)
    return [results[at] for at in range(len(jobs))]


def _batches(jobs: Sequence[Job], kind: Callable[[Job], Hashable], size: int) -> list[list[Job]]:
    groups: dict[Hashable, list[Job]] = {}
    for job in jobs:
        groups.setdefault(kind(job), []).append(job)
    return [group[at : at + size] for group in groups.values() for at in range(0, len(group), size)]
