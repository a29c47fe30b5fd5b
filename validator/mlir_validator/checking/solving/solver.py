"""Asking Z3 whether a formula can hold, with a repeatable limit on its effort."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import field
from itertools import islice
from typing import Any

from mlir_encodings.ir.types import holds_floats
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine.inputs import Cell, Contents, Position, Special
from mlir_encodings.smtlib import BitVectorScript, IntegerScript, Probe, Script
from mlir_encodings.terms import FALSE, TRUE, Term
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.elements import decode, type_of
from mlir_encodings.terms.integers import wrapped
from mlir_encodings.terms.rewriting import subterms
from mlir_validator.checking.solving.budget import Deadline
from mlir_validator.checking.solving.evidence import Evidence, Query, Unasked
from mlir_validator.checking.solving.evidence import Status as Status
from mlir_validator.system import z3_settings

CHEAP = 300_000
QUICK = 400_000
THOROUGH = 8_000_000
"""Efforts, in Z3's resource units. A few million take a second. A cheap query uses no bits."""

_VALUE = re.compile(r"(true|false|#x[0-9a-f]+|#b[01]+|\(- \d+\)|\d+)\)\)\s*$")
_MOST_GATES = 2_000_000
"""Z3 neither counts its effort nor can be interrupted while it builds a circuit."""
_HIGHEST_DEGREE = 5
_LONG = 500
_OUT_OF_SOMETHING = ("memory", "canceled", "resource", "timeout", "model is not available")
"""In Z3's errors. The last is what an interruption just after a check leaves."""


@dataclass
class Model:
    """Values that make a formula true."""

    variables: dict[str, int] = field(default_factory=dict)
    contents: dict[str, Contents] = field(default_factory=dict)


@dataclass(frozen=True)
class Answer:
    """What the solver said, with a model if one was asked for."""

    status: Status
    model: Model | None = None
    """With UNKNOWN, a model of an abstraction: a hint, and no more."""


def reads_data(term: Term) -> bool:
    """Whether `term` depends on more than sizes, indices and integer arguments."""
    return any(
        symbol.kind == "state"
        or (symbol.kind == "array" and (symbol.data[2] > 0 or symbol.data[1].width < 64))
        or (symbol.kind == "array" and holds_floats(symbol.data[1]))
        for symbol in term.free
    )


def _is_tame(term: Term) -> bool:
    """Z3 ignores its resource limit on polynomials of a high degree."""
    return len(term.args) <= _HIGHEST_DEGREE


def _attempts(formula: Term, effort: int) -> Iterator[tuple[Script, int]]:
    """Ways to put the formula to Z3, cheapest first, each with the effort that it gets."""
    abstract = IntegerScript(formula, lambda term: _is_tame(term) and not reads_data(term))
    yield abstract, min(effort, max(QUICK, effort // 6))
    if abstract.is_nonlinear:
        yield IntegerScript(formula, lambda _: False), CHEAP
    if effort <= CHEAP or (effort <= QUICK and not reads_data(formula) and abstract.exact):
        return
    unrounded = BitVectorScript(formula, rounds=False)
    fits = unrounded.gates <= min(_MOST_GATES, effort // 2)
    if fits:
        yield unrounded, QUICK if unrounded.hides_rounding else effort
    if fits and effort > QUICK and unrounded.hides_rounding:
        yield BitVectorScript(formula), effort
    elif effort > QUICK and (abstract.hides_arithmetic or abstract.exact):
        yield IntegerScript(formula, _is_tame), effort // 2


class Solver:
    """Z3, within a deadline. It can be interrupted from another thread."""

    def __init__(self, deadline: Deadline, evidence: Evidence | None = None) -> None:
        self.deadline, self.evidence = deadline, evidence
        self.queries = 0
        self.before_query: Callable[[bool], None] | None = None
        """Gives another engine a turn. It is told whether the formula is a long one."""
        self._context: Any = None
        self._callers_settings: z3_settings.Settings | None = None
        self._answers: dict[tuple[Term, int, bool], Answer] = {}

    def note_unasked(self, step: Unasked) -> None:
        if self.evidence is not None:
            self.evidence.unasked.add(step)

    def holds(self, claim: Term, purpose: str, effort: int = QUICK) -> bool:
        return self.check(~claim, purpose, effort).status is Status.IMPOSSIBLE

    def check(
        self, formula: Term, purpose: str, effort: int = QUICK, model: bool = False
    ) -> Answer:
        """Whether `formula` is true for some value of its unknowns."""
        if formula is FALSE:
            return Answer(Status.IMPOSSIBLE)
        if formula is TRUE:
            return Answer(Status.POSSIBLE, Model())
        key = (formula, effort, model)
        if key not in self._answers:
            self._answers[key] = self._decide(formula, purpose, effort, model)
        return self._answers[key]

    def _decide(self, formula: Term, purpose: str, effort: int, model: bool) -> Answer:
        if self.before_query is not None:
            self.before_query(next(islice(subterms([formula]), _LONG, None), None) is not None)
        best = Answer(Status.UNKNOWN)
        for script, share in _attempts(formula, effort):
            answer = self.ask(script, purpose, share, model)
            if answer.status is not Status.UNKNOWN:
                return answer
            best = best if answer.model is None else answer
        return best

    def ask(self, script: Script, purpose: str, effort: int, model: bool = False) -> Answer:
        self.deadline.check()
        self.queries += 1
        milliseconds = min(max(1, int(self.deadline.remaining * 1000)), 2**31)
        limits = f"(set-option :rlimit {effort})(set-option :timeout {milliseconds})"
        check = "(check-sat)" if isinstance(script, IntegerScript) else _BIT_BLAST
        try:
            self._say(f"(push){script.text}")
            reply = self._say(limits + check).strip()
            self._say("(set-option :rlimit 0)")
            status = {"sat": Status.POSSIBLE, "unsat": Status.IMPOSSIBLE}.get(reply, Status.UNKNOWN)
            found = self._model(script.probes) if model and status is Status.POSSIBLE else None
            self._say("(pop)")
        except _GaveUp:
            self._context, status, found = None, Status.UNKNOWN, None
        if self.evidence is not None:
            self.evidence.add(Query(purpose, script.text, status))
        if status is Status.UNKNOWN:
            self.deadline.check()
        unsure = status is Status.POSSIBLE and not script.exact
        return Answer(Status.UNKNOWN if unsure else status, found)

    def _say(self, commands: str) -> str:
        import z3

        if self._context is None:
            found = z3_settings.put_aside()
            self._callers_settings = self._callers_settings or found
            self._context = z3.Context()
        try:
            reply: str = z3.Z3_eval_smtlib2_string(self._context.ref(), commands)
        except z3.Z3Exception as error:
            if any(word in str(error) for word in _OUT_OF_SOMETHING):
                raise _GaveUp from error
            raise
        return reply

    def close(self) -> None:
        """Give Z3's settings back, and its memory, of which the garbage collector knows nothing."""
        self._context = None
        self._answers.clear()
        if self._callers_settings:
            z3_settings.restore(self._callers_settings)
            self._callers_settings = None

    def interrupt(self) -> None:
        """Stop the running query. This is the one method that another thread may call."""
        if (context := self._context) is not None:
            context.interrupt()

    def _number(self, expression: str) -> int:
        match = _VALUE.search(self._say(f"(get-value ({expression}))"))
        if match is None:
            return 0
        text = match[1]
        if text.startswith("#"):
            digit = 4 if text[1] == "x" else 1
            return wrapped(int(text[2:], 2**digit), digit * (len(text) - 2))
        if text in ("true", "false"):
            return text == "true"
        return -int(text[3:-1]) if text.startswith("(") else int(text)

    def _model(self, probes: list[Probe]) -> Model:
        model = Model()
        for probe in probes:
            if probe.term.kind == "variable":
                model.variables[name_of(probe.term)] = self._number(probe.expression)
                continue
            [element] = probe.term.args
            if element.kind != "read":
                continue
            position: Position = tuple(map(self._number, probe.index)) or tuple(
                part.low for part in element.args[1:]
            )
            entries = model.contents.setdefault(name_of(element.args[0]), Contents()).entries
            value: Cell = self._number(probe.expression)
            if probe.term.kind == "poison":
                entries.update({position: Special.POISON} if value else {})
            elif entries.get(position) is not Special.POISON:
                assert isinstance(value, int)
                entries[position] = decode(type_of(element), value)
        return model


class _GaveUp(Exception):
    """Z3 ran out of something outside a check, and its context is in an unknown state."""


_BIT_BLAST = "(check-sat-using default)"
