"""Noting what the simplifiers of terms do.

They are the hottest code that we have, so they hold no test for this. While they are watched, each
function has other code put in it, which reaches every module that has imported it.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FunctionType
from typing import Any, NamedTuple

from mlir_encodings.terms import FALSE, Term
from mlir_validator.checking.audit.meanings import MEANINGS, Plain


class Rewrite(NamedTuple):
    """The claim that `plain` and `result` have the same value."""

    plain: Plain
    result: Term


Rewrites = dict[Rewrite, str]
"""Each with the name of its simplifier."""


class _Nesting(threading.local):
    is_inside = False
    """What one simplifier asks of another is part of its own rewrite."""


def _relay(*args: Any, _watcher: Callable[..., Term], **keywords: Any) -> Term:
    return _watcher(args, keywords)


def _drawn(items: Iterator[Any]) -> Iterator[Any]:
    """As many as a simplifier would draw: a conjunction stops at the first that is false."""
    for item in items:
        yield item
        if item is FALSE:
            return


@contextmanager
def _watched(function: Any, nesting: _Nesting, rewrites: Rewrites) -> Iterator[None]:
    code, keyword_defaults, meaning = function.__code__, function.__kwdefaults__, MEANINGS[function]
    name = function.__name__.strip("_")
    simplify = FunctionType(code, function.__globals__, name, function.__defaults__)

    def watcher(args: Any, keywords: dict[str, Any]) -> Any:
        if nesting.is_inside:
            return simplify(*args, **keywords)
        # A generator makes terms as it is drawn from, and those are rewrites of their own.
        args = [tuple(_drawn(each)) if hasattr(each, "__next__") else each for each in args]
        nesting.is_inside = True
        try:
            result = simplify(*args, **keywords)
        finally:
            nesting.is_inside = False
        rewrites[Rewrite(meaning(*args, **keywords), result)] = name
        return result

    try:
        function.__kwdefaults__, function.__code__ = {"_watcher": watcher}, _relay.__code__
        yield
    finally:
        function.__code__, function.__kwdefaults__ = code, keyword_defaults


@contextmanager
def watching() -> Iterator[Rewrites]:
    """It holds for all threads."""
    nesting, rewrites = _Nesting(), Rewrites()
    with ExitStack() as stack:
        for function in MEANINGS:
            stack.enter_context(_watched(function, nesting, rewrites))
        yield rewrites
