"""Chooses how each text is read: by the first normaliser that knows its syntax, else by us."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from mlir_encodings.errors import InvalidInput, LocatedError, Location
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import traits_of
from mlir_validator.syntax import limits
from mlir_validator.syntax.normaliser import Printed, Refusal, normalise
from mlir_validator.syntax.plugins import UPSTREAM, plugin_dialects
from mlir_validator.syntax.printed import read_printed
from mlir_validator.syntax.source import Source
from mlir_validator.syntax.texts import Text
from mlir_validator.syntax.tools import (
    HOW_TO_GET_A_FRONT_END,
    HOW_TO_GET_A_READER,
    ONLY_IN_FRONT_ENDS,
    front_ends,
    normalisers,
)
from mlir_validator.syntax.upgrades import renumber, upgrade
from mlir_validator.syntax.written_maps import WrittenMaps


class _Reading:
    """One text on its way to an `outcome`."""

    def __init__(self, text: Text) -> None:
        self._name = text.name
        self._refusal: InvalidInput | None = None
        self._is_unverified = False
        self.needs_front_end = False
        self.outcome: Op | LocatedError | None = None
        with self._recording_errors():
            self._source = Source(text, as_outline=True)
            if not self._source.content.strip():
                raise InvalidInput("the text holds no operations", Location(text.name))
            self._maps = WrittenMaps(self._source)
            self._prefixes = self._source.prefixes()
            self.needs_front_end = not self._prefixes.isdisjoint(ONLY_IN_FRONT_ENDS)
            self.dialects = plugin_dialects(self._prefixes - ONLY_IN_FRONT_ENDS)

    @contextmanager
    def _recording_errors(self) -> Iterator[None]:
        try:
            yield
        except LocatedError as error:
            self.outcome = error
        except RecursionError:
            self.outcome = InvalidInput(limits.TOO_DEEP, Location(self._name))

    def chunks(self) -> list[str]:
        """What a normaliser is to read."""
        probe = self._maps.probe()
        return [self._source.without_schedules(), *([probe] if probe else [])]

    def take(self, tool: Sequence[str], answers: Sequence[Printed | Refusal]) -> None:
        """Uses what a normaliser made of `chunks()`."""
        printed = [answer for answer in answers if isinstance(answer, Printed)]
        if len(printed) == len(answers):
            with self._recording_errors():
                module = read_printed(printed[0].text, self._source, printed[0].first_line)
                upgrade(module, self._source.content)
                renumber(module, tool)
                self._maps.restore(module, printed[1].text if printed[1:] else None)
                if self._has_plugin_ops(module):
                    from mlir_validator.syntax.checks import check

                    check(module)
                self.outcome = module
        elif isinstance(refusal := answers[0], Refusal):
            error = InvalidInput(
                refusal.message, Location(self._name, refusal.line, refusal.column)
            )
            # A verifier takes an op that it does not know, with a region, to hide what calls name.
            is_blind = self.needs_front_end and "does not reference" in refusal.message
            self._is_unverified |= refusal.kind == "unverified" and not is_blind
            if refusal.final and not is_blind:
                self.outcome = error
            elif refusal.line and not (self._refusal and _line(self._refusal) >= refusal.line):
                # The tool that got furthest is the one that knows this text's syntax.
                self._refusal = error

    def _has_plugin_ops(self, module: Op) -> bool:
        """A normaliser knows nothing of their traits, and so has not checked them."""
        names = () if self._prefixes <= UPSTREAM else {op.name for op in module.walk()}
        return any(traits_of(name) for name in names if name.partition(".")[0] not in UPSTREAM)

    def _lacks_front_end(self, failure: LocatedError) -> bool:
        """Whether `failure` is about a custom form that only such a tool could have read."""
        is_about_one = any(f"'{dialect}." in failure.message for dialect in ONLY_IN_FRONT_ENDS)
        return is_about_one and HOW_TO_GET_A_READER in failure.message and not any(front_ends())

    def result(self) -> Op | LocatedError:
        if self.outcome is None and self._is_unverified:
            self.outcome = self._refusal
        if self.outcome is None:
            from mlir_validator.syntax.custom import read_directly

            with self._recording_errors():
                self.outcome = read_directly(self._source, self.dialects)
            failure = self.outcome
            if isinstance(failure, LocatedError) and self._lacks_front_end(failure):
                return InvalidInput(HOW_TO_GET_A_FRONT_END, failure.location)
            if isinstance(failure, InvalidInput) and self._refusal:
                return failure if _line(failure) > _line(self._refusal) else self._refusal
            if isinstance(failure, InvalidInput) and _may_be_valid(failure) and not self.dialects:
                advice = f"if this is valid MLIR, {HOW_TO_GET_A_READER}"
                return InvalidInput(f"{failure.message}; {advice}", failure.location)
        assert self.outcome is not None
        return self.outcome


def _may_be_valid(error: InvalidInput) -> bool:
    """Whether the error could be a variant of an op's syntax that our forms lack."""
    return error.message.startswith("expected") and HOW_TO_GET_A_READER not in error.message


def _line(error: LocatedError) -> int:
    return error.location.line if error.location else 0


def read_modules(texts: Sequence[Text], reader: Sequence[str] | None) -> list[Op | LocatedError]:
    with _collector_paused():
        readings = [_Reading(text) for text in texts]
        for needs_front_end in (False, True):
            waiting = [each for each in readings if each.needs_front_end == needs_front_end]
            tools = normalisers(reader, needs_front_end)
            while waiting := [x for x in waiting if x.outcome is None and not x.dialects]:
                if (tool := next(tools, None)) is None:
                    break
                _normalise_all(tool, waiting)
        return [reading.result() for reading in readings]


def _normalise_all(tool: Sequence[str], readings: Sequence[_Reading]) -> None:
    chunks = [reading.chunks() for reading in readings]
    try:
        answers = iter(normalise(tool, [chunk for own in chunks for chunk in own]))
    except InvalidInput as error:
        for reading in readings:
            reading.outcome = error
        return
    for reading, own in zip(readings, chunks, strict=True):
        reading.take(tool, [next(answers) for _ in own])


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Nearly all that reading allocates stays alive, so collecting would only cost time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
