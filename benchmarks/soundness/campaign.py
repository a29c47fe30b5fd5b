"""Which entries a campaign takes, and the processes that work on them."""

import multiprocessing
import random
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, wait

from soundness.records import RUNNER, Log, Record, judged

from mlir_validator.workflows.gate.corpus import Entry

ENTRY_SECONDS = 900
Work = Callable[[Entry], Record]


def in_fair_order(entries: Sequence[Entry], seed: int) -> list[Entry]:
    """Shuffled so that any start of the list has many transforms and many kernels.

    The next entry is always one whose kernel or transform has had the fewest turns, so the few
    entries of a rare dialect come early.
    """
    waiting, order, turns = random.Random(seed).sample(entries, len(entries)), [], Counter()

    def had(entry: Entry) -> list[int]:
        return sorted((turns["kernel", entry.kernel], turns["transform", entry.transform_name]))

    while waiting:
        order.append(waiting.pop(min(range(len(waiting)), key=lambda at: had(waiting[at]))))
        turns.update([("kernel", order[-1].kernel), ("transform", order[-1].transform_name)])
    return order


def _crashed(entry: Entry, why: str) -> Record:
    return {"entry": entry.id, "mutants": [], "crash": why}


def _serve(work: Work, entry: Entry, pipe: Connection) -> None:
    try:
        pipe.send(work(entry))
    except Exception:
        pipe.send(_crashed(entry, traceback.format_exc()))


class _Child:
    """Each entry has a fresh process: it can crash alone, and no earlier one sways its solver."""

    def __init__(self, work: Work, entry: Entry) -> None:
        context = multiprocessing.get_context("fork")
        self.pipe, theirs = context.Pipe(duplex=False)
        self._entry, self._started = entry, time.monotonic()
        self._process = context.Process(target=_serve, args=(work, entry, theirs))
        self._process.start()
        theirs.close()

    def result(self) -> Record | None:
        """None while it is still at work."""
        seconds = time.monotonic() - self._started
        if self.pipe.poll():
            try:
                record = self.pipe.recv()
            except EOFError:
                self._process.join()
                record = _crashed(self._entry, f"its process ended with {self._process.exitcode}")
        elif seconds > ENTRY_SECONDS:
            record = _crashed(self._entry, f"it ran for over {ENTRY_SECONDS} s")
        else:
            return None
        self.stop()
        return record | {"seconds": round(seconds, 2)}

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def run(entries: Sequence[Entry], work: Work, log: Log, wanted: int, jobs: int) -> Iterator[Record]:
    """The records of the shortest start of `entries` in which the runner judges `wanted` mutants.

    That depends neither on `jobs`, nor on what else the log holds.
    """
    unstarted = (entry for entry in entries if entry.id not in log.records)
    children: list[_Child] = []
    try:
        for entry in entries:
            if wanted <= 0:
                return
            while entry.id not in log.records:
                while len(children) < jobs and (following := next(unstarted, None)):
                    children.append(_Child(work, following))
                wait([child.pipe for child in children], timeout=1)
                for child in list(children):
                    if record := child.result():
                        children.remove(child)
                        log.add(record)
            record = log.records[entry.id]
            wanted -= len(judged(record)) if record.get("judge") == RUNNER else 0
            yield record
    finally:
        for child in children:
            child.stop()
