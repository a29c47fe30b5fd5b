"""Temporary folders that go even if the process that made them is killed."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from glob import escape, glob
from pathlib import Path

from mlir_encodings.errors import InvalidInput
from mlir_validator.system.endings import Lifeline, unwinding_on_termination

_PLAIN = re.compile(r"[\w/.+@~-]+")
_USUAL_PLACES = ("/tmp", "/var/tmp", "/dev/shm")
# It sweeps twice, since a compiler that is being killed may still write.
_SWEEP = """
import os, sys
os.read(0, 1)
import glob, shutil, time
for pause in 0.2, 0:
    for pattern in sys.argv[1:]:
        for folder in glob.glob(pattern):
            shutil.rmtree(folder, ignore_errors=True)
    time.sleep(pause)
"""
_inherited_prefix: str | None = None


class Sweeper:
    """A small process that outlives this one, to remove the folders that start with `prefix`.

    It also waits for each process that holds `lifeline.ours`.
    """

    def __init__(self) -> None:
        self.prefix = f"mlir-validator-{os.urandom(8).hex()}-"
        self.lifeline = Lifeline()
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _SWEEP, *_patterns(self.prefix)],
            stdin=self.lifeline.theirs,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def sweep_after(self, pid: int) -> None:
        """Removes what a process left that called `rely_on`."""
        for pattern in _patterns(f"{self.prefix}{pid}-"):
            for folder in glob(pattern):
                shutil.rmtree(folder, ignore_errors=True)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self.lifeline.close()


def rely_on(prefix: str) -> None:
    """From now on, this process's folders are for its parent's `Sweeper` to remove."""
    global _inherited_prefix
    _inherited_prefix = f"{prefix}{os.getpid()}-"


@contextmanager
def scratch_folder(plain: bool = False) -> Iterator[Path]:
    """With `plain`, one whose path can stand in a pass's options, even if `TMPDIR` cannot.

    MLIR splits those at spaces and commas, and no quoting works in all of its releases.
    """
    with unwinding_on_termination(), ExitStack() as stack:
        prefix = _inherited_prefix or stack.enter_context(closing(Sweeper())).prefix
        for place in _places():
            if not plain or _PLAIN.fullmatch(place):
                with suppress(OSError):
                    folder = tempfile.mkdtemp(prefix=prefix, dir=place)
                    break
        else:
            kind = ", whose path has no spaces or punctuation" * plain
            raise InvalidInput(f"cannot make a temporary folder: set TMPDIR to a folder{kind}")
        try:
            yield Path(folder)
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _places() -> list[str]:
    with suppress(OSError):
        return list(dict.fromkeys([tempfile.gettempdir(), *_USUAL_PLACES]))
    return [*_USUAL_PLACES]


def _patterns(prefix: str) -> list[str]:
    return [f"{escape(os.path.join(place, prefix))}*" for place in _places()]
