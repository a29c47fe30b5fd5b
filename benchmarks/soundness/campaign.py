"""Which batches a campaign takes, and the processes that work on them."""

import itertools
import multiprocessing
import time
import traceback
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from multiprocessing.connection import Connection, wait

from soundness.records import Log, Record

from mlir_validator.verdicts.gate import Shard

BATCH_SECONDS = 1800
Work = Callable[[str], Record]


def schedule(rates: Mapping[str, float], sizes: Mapping[str, int]) -> Iterator[str]:
    """Names of batches. A family has `rate` of them in a round, until it has had its `size`."""
    made = dict.fromkeys(rates, 0)
    while left := [name for name in rates if made[name] < sizes.get(name, made[name] + 1)]:
        family = min(left, key=lambda name: made[name] / rates[name])
        yield f"{family}/{made[family]}"
        made[family] += 1


def belongs(batch: str, shard: Shard) -> bool:
    """It depends on the name alone, so a new family moves no batch to another shard."""
    family, _, number = batch.rpartition("/")
    return (zlib.crc32(family.encode()) + int(number)) % shard.count == shard.index - 1


def _crashed(batch: str, why: str) -> Record:
    return {"batch": batch, "mutants": [], "crash": why}


def _serve(work: Work, batch: str, pipe: Connection) -> None:
    try:
        pipe.send(work(batch))
    except KeyboardInterrupt:
        pass
    except Exception:
        pipe.send(_crashed(batch, traceback.format_exc()))


class _Child:
    """Each batch has a fresh process: it can crash alone, and no earlier one sways its solver."""

    def __init__(self, work: Work, batch: str) -> None:
        context = multiprocessing.get_context("fork")
        self.pipe, theirs = context.Pipe(duplex=False)
        self._batch, self._started = batch, time.monotonic()
        self._process = context.Process(target=_serve, args=(work, batch, theirs))
        self._process.start()
        theirs.close()

    def result(self) -> Record | None:
        """None while it is still at work."""
        if self.pipe.poll():
            try:
                return self.pipe.recv()
            except EOFError:
                self._process.join()
                return _crashed(self._batch, f"its process ended with {self._process.exitcode}")
        if time.monotonic() - self._started > BATCH_SECONDS:
            return _crashed(self._batch, f"it ran for over {BATCH_SECONDS} s")
        return None

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def run(
    batches: Iterable[str],
    is_chosen: Callable[[str], bool],
    work: Work,
    log: Log,
    wanted: int,
    jobs: int,
) -> Iterator[tuple[Record, int]]:
    """Does the chosen batches that the log lacks, until those in it have `wanted` distinct mutants.

    It gives each new record, with that count. A batch that crashed in an earlier run is done again.
    """
    done = {name: x for name, x in log.records.items() if is_chosen(name) and "crash" not in x}
    seen = {mutant["digest"] for record in done.values() for mutant in record["mutants"]}
    unstarted = (name for name in batches if is_chosen(name) and name not in done)
    children: list[_Child] = []
    try:
        while True:
            room = (jobs - len(children)) * (len(seen) < wanted)
            children += (_Child(work, name) for name in itertools.islice(unstarted, room))
            if not children:
                return
            wait([child.pipe for child in children], timeout=5)
            for child in list(children):
                if record := child.result():
                    children.remove(child)
                    child.stop()
                    log.add(record)
                    seen.update(mutant["digest"] for mutant in record["mutants"])
                    yield record, len(seen)
    finally:
        for child in children:
            child.stop()
