"""Our workers on other machines: each thread of a Dask cluster drives one, with its limits."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from mlir_encodings.errors import InvalidInput
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.system.failures import is_our_fault
from mlir_validator.system.workers import Pool, Result, Task, WorkerFailure, Workers

_CONNECT_SECONDS = 15
_FIRST_WORKER_SECONDS = 300
_thread = threading.local()


@contextmanager
def connected(address: str, memory_limit: int, check: Callable[[], None]) -> Iterator[Pool]:
    """`check` runs once on each node, and raises `InvalidInput` if that is unfit for the work."""
    try:
        import distributed
    except ImportError:
        raise InvalidInput("--scheduler needs Dask: pip install 'mlir-validator[dask]'") from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InvalidInput(f"cannot reach a Dask scheduler at '{address}': {error}") from None
    with client:
        try:
            client.wait_for_workers(1, _FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise InvalidInput(f"the Dask scheduler at '{address}' has no workers") from None
        yield _Cluster(dask, client, _Setup(memory_limit, check))


@dataclass(frozen=True)
class _Setup:
    memory_limit: int
    check: Callable[[], None]


class _Cluster:
    def __init__(self, dask: Any, client: Any, setup: _Setup) -> None:
        self._dask, self._client, self._setup = dask, client, setup
        self.jobs: int = max(1, sum(client.nthreads().values()))

    def run(
        self, function: Callable[[Task], Result], tasks: Iterable[Task], time_limit: float | None
    ) -> Iterator[tuple[Task, Result | WorkerFailure]]:
        futures = {
            self._client.submit(_Errand(self._setup, function, task, time_limit), pure=False): task
            for task in tasks
        }
        for future in self._dask.as_completed(list(futures), loop=self._client.loop):
            try:
                result = future.result()
            except self._dask.KilledWorker:
                result = WorkerFailure("crashed", "the cluster's workers died while running it")
            except InvalidInput:
                raise
            except Exception as error:
                if is_our_fault(error):
                    raise
                raise InvalidInput(f"the cluster failed: {type(error).__name__}: {error}") from None
            yield futures.pop(future), result


@dataclass(frozen=True, eq=False)
class _Errand:
    """One object, because Dask looks inside a call's arguments for tasks of its own."""

    setup: _Setup
    function: Callable[[Any], Any]
    task: Any
    time_limit: float | None

    def __call__(self) -> Any:
        setup = self.setup
        if getattr(_thread, "setup", None) != setup:
            setup.check()
            if hasattr(_thread, "workers"):
                _thread.workers.close()
            _thread.setup, _thread.workers = setup, Workers(1, setup.memory_limit)
        [(_, result)] = _thread.workers.run(self.function, [self.task], self.time_limit)
        return result
