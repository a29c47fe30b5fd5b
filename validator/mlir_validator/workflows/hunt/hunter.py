"""Keeps the workers busy with batches and write-ups until the time is up."""

from __future__ import annotations

import fcntl
import operator
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.checking.options import Options
from mlir_validator.compilers import Compiler
from mlir_validator.system.workers import WorkerFailure, Workers
from mlir_validator.workflows.hunt.searching import Search, Searched
from mlir_validator.workflows.hunt.state import FILE_NAME, Group, State, load_state
from mlir_validator.workflows.hunt.trials import BATCH_SIZE, Batch
from mlir_validator.workflows.hunt.writing_up import TRIAGE_SECONDS, WriteUp, write_example

LOST = "lost"
"""The outcome of the trials of a batch whose worker failed."""
_TASK_SECONDS = 300.0


@dataclass(frozen=True, kw_only=True)
class Hunt:
    compilers: Sequence[Compiler]
    folder: Path
    seed: int
    seconds: float
    options: Options
    trials: int | None = None
    """The most to try, with those of earlier runs."""
    jobs: int | None = None


def run_hunt(hunt: Hunt, show: Callable[[State, str], None]) -> State:
    """Starts the hunt, or goes on with the one in its folder. `show` is told of each event."""
    for compiler in hunt.compilers:
        compiler.require()
    with _locked(hunt.folder):
        return _Hunter(hunt, _state_of(hunt), show).run()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / ".lock", "a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InvalidInput("another hunt is running here", Location(str(folder))) from None
        yield


def _state_of(hunt: Hunt) -> State:
    path = hunt.folder / FILE_NAME
    fresh = State(seed=hunt.seed, tools={each.name: each.version for each in hunt.compilers})
    if not path.exists():
        return fresh
    state = load_state(path)
    tools_are_known = all(group.cause.tool in fresh.tools for group in state.groups)
    if (state.seed, state.tools) != (fresh.seed, fresh.tools) or not tools_are_known:
        tools = " and ".join(f"{name} ({version})" for name, version in state.tools.items())
        raise InvalidInput(
            f"this is a hunt with seed {state.seed} in {tools}; give another --out for a new one",
            Location(str(path)),
        )
    return state


class _Hunter:
    def __init__(self, hunt: Hunt, state: State, show: Callable[[State, str], None]) -> None:
        self._hunt, self._state, self._show = hunt, state, show
        # Sorted, so that a batch's number means the same however the tools were listed.
        self._compilers = dict(sorted({each.name: each for each in hunt.compilers}.items()))
        self._ends = time.time() + hunt.seconds
        self._began = time.monotonic() - state.seconds
        self._resumed = list(state.unfinished)
        self._begun: set[str] = set()

    def run(self) -> State:
        # A task keeps to the clock by itself. This limit is for one that is stuck.
        limit = min(_TASK_SECONDS, self._hunt.seconds + TRIAGE_SECONDS)
        try:
            with Workers(self._hunt.jobs, self._hunt.options.memory_limit << 20) as workers:
                busy = True
                while busy:  # The last batches may leave write-ups to do.
                    busy = False
                    for task, result in workers.run(operator.call, iter(self._next, None), limit):
                        busy = True
                        self._take(task, result)
        finally:
            self._save()
        return self._state

    def _next(self) -> Callable[[], Any] | None:
        hunt, state = self._hunt, self._state
        if (left := self._ends - time.time()) <= 0:
            return None
        # A triage is done only once, so it waits for the next run rather than be cut short.
        for group in state.of_kind("miscompile") if left >= TRIAGE_SECONDS / 2 else ():
            if group.triage is None and group.folder not in self._begun:
                self._begun.add(group.folder)
                return WriteUp(
                    folder=hunt.folder / group.folder,
                    compiler=self._compilers[group.cause.tool],
                    example=group.example,
                    options=hunt.options,
                    ends=self._ends,
                )
        if not self._resumed:
            if hunt.trials is not None and state.next_batch * BATCH_SIZE >= hunt.trials:
                return None
            self._resumed.append(state.next_batch)
            state.unfinished.append(state.next_batch)
            state.next_batch += 1
        number = self._resumed.pop(0)
        return Search(
            number=number,
            seed=state.seed,
            compilers=tuple(self._compilers.values()),
            options=hunt.options,
            known=tuple(group.cause for group in state.groups),
            seen=frozenset(state.changes.get(self._subject(number), ())),
            ends=self._ends,
        )

    def _subject(self, number: int) -> str:
        return Batch.numbered(number, self._state.seed, list(self._compilers.values())).subject

    def _take(self, task: object, result: Any) -> None:
        news: list[str] = []
        if isinstance(task, WriteUp):
            news = self._take_write_up(task, result)
        elif isinstance(task, Search) and result is not None:
            news = self._take_search(task, result)
        self._save()
        for line in news or [""]:
            self._show(self._state, line)

    def _take_search(self, task: Search, result: Searched | WorkerFailure) -> list[str]:
        state = self._state
        if isinstance(result, WorkerFailure):
            state.unfinished.remove(task.number)
            state.outcomes[LOST] += BATCH_SIZE
            return [f"batch {task.number} is lost: {result.message}"]
        groups = [group for each in result.sightings if (group := state.record(*each))]
        state.unfinished.remove(task.number)
        state.outcomes += result.outcomes
        subject = self._subject(task.number)
        state.changes[subject] = sorted({*state.changes.get(subject, ()), *result.changes})
        for group in groups:
            compiler = self._compilers[group.cause.tool]
            write_example(self._hunt.folder / group.folder, compiler, group.example)
        return [_announcement(group) for group in groups]

    def _take_write_up(self, task: WriteUp, result: str | WorkerFailure) -> list[str]:
        said = f"failed: {result.message}" if isinstance(result, WorkerFailure) else result
        for group in self._state.groups:
            if group.folder == task.folder.name:
                group.triage = said
        return [f"{task.folder.name}: {said}"]

    def _save(self) -> None:
        self._state.seconds = time.monotonic() - self._began
        self._state.save(self._hunt.folder / FILE_NAME)


def _announcement(group: Group) -> str:
    return f"{group.folder}: {group.cause.kind} in {group.cause.tool}: {group.cause}"
