"""A progress bar, drawn only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(
    title: str, done: int, total: int, wanted: bool
) -> Iterator[Callable[[int], object]]:
    """Gives a function that advances the bar."""
    if not wanted or done == total or not sys.stderr.isatty():
        yield lambda steps: None
        return
    from tqdm import tqdm

    with tqdm(desc=title, initial=done, total=total, unit="", leave=False, smoothing=0) as bar:
        yield bar.update
