"""Where the work is done, and what is kept of it."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from mlir_encodings.errors import InvalidInput
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.checking.options import Options
from mlir_validator.system.workers import Pool, Workers
from mlir_validator.workflows.gate.cache import Cache, validator_fingerprint
from mlir_validator.workflows.gate.runner import Runner
from mlir_validator.workflows.gate.toolbox import Tool


@dataclass(frozen=True, kw_only=True)
class Resources:
    jobs: int | None = None
    """By default, one for each core."""
    scheduler: str | None = None
    """The address of a Dask scheduler, to validate on. Compilers always run on this machine."""
    cache: Path | None = None
    progress: bool = False

    @contextmanager
    def runner(self, options: Options, tools: Sequence[Tool]) -> Iterator[Runner]:
        # Queries are written only when they are really asked.
        cache = Cache(None if options.emit_smt else self.cache)
        most_bytes = options.memory_limit << 20
        with Workers(self.jobs, most_bytes) as own, self._pool(own, tools, most_bytes) as pool:
            yield Runner(own, pool, cache, options, self.progress)
        cache.prune()
        if cache.trouble:
            print(f"warning: the cache was not updated: {cache.trouble}", file=sys.stderr)

    def _pool(
        self, own: Pool, tools: Sequence[Tool], most_bytes: int
    ) -> AbstractContextManager[Pool]:
        if self.scheduler is None:
            return nullcontext(own)
        from mlir_validator.system.cluster import connected

        readers = tuple(tool.reader[0] for tool in tools if tool.reader)
        return connected(self.scheduler, most_bytes, _Needs(validator_fingerprint(), readers))


@dataclass(frozen=True)
class _Needs:
    """What a cluster's node must have, since its results are cached under this machine's keys."""

    validator: str
    readers: tuple[str, ...]
    """The compilers that are asked to read their own syntax."""

    def __call__(self) -> None:
        if validator_fingerprint() != self.validator:
            raise InvalidInput("a node of the cluster has another version of mlir-validator")
        for reader in self.readers:
            if not shutil.which(reader):
                raise InvalidInput(f"a node of the cluster has no {reader}")
