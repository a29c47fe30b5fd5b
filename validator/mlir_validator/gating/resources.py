"""Where the work is done, and what is kept of it."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from mlir_validator.gating.cache import Cache
from mlir_validator.gating.runner import Runner
from mlir_validator.gating.toolbox import Tool
from mlir_validator.gating.workers import Pool, Workers
from mlir_validator.options import Options

MEMORY_LIMIT = 4 << 30


@dataclass(frozen=True, kw_only=True)
class Resources:
    jobs: int | None = None
    """By default, one for each core."""
    memory_limit: int = MEMORY_LIMIT
    """Bytes for each worker, with its compilers."""
    scheduler: str | None = None
    """The address of a Dask scheduler, to use in place of this machine."""
    cache: Path | None = None
    progress: bool = False

    @contextmanager
    def runner(self, options: Options, tools: Sequence[Tool]) -> Iterator[Runner]:
        # Queries are written only when they are really asked.
        cache = Cache(None if options.emit_smt else self.cache)
        with self._pool(tools) as pool:
            yield Runner(pool, cache, options, self.progress)
        cache.prune()
        if cache.trouble:
            print(f"warning: the cache was not updated: {cache.trouble}", file=sys.stderr)

    def _pool(self, tools: Sequence[Tool]) -> AbstractContextManager[Pool]:
        if self.scheduler is None:
            return Workers(self.jobs, self.memory_limit)
        from mlir_validator.gating.cluster import connected

        return connected(self.scheduler, tools, self.memory_limit)
