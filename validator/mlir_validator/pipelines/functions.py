"""Validating one pair of functions, in one direction."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from mlir_encodings.dialects.shared.support import (
    check_machine,
    check_one_vscale,
    check_promises,
    check_supported,
)
from mlir_encodings.errors import InvalidInput, LocatedError, Unsupported
from mlir_encodings.ir import Elements, FloatBits, FloatType, Op
from mlir_encodings.ir.attributes import ELIDED, is_elided
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Semantics
from mlir_encodings.registry import encoding_of
from mlir_encodings.terms import Term, floats, ieee
from mlir_validator.checking.changes.common_parts import without_common_parts
from mlir_validator.checking.changes.sealing import SealedPair, may_seal
from mlir_validator.checking.changes.witnessing import with_mild_answers
from mlir_validator.checking.decision import Decider
from mlir_validator.checking.diagnostics import rests_on_bits
from mlir_validator.checking.findings import Decision
from mlir_validator.checking.isolation import run_isolated
from mlir_validator.checking.modules.interfaces import report_on
from mlir_validator.checking.modules.promises import unkept_promises
from mlir_validator.checking.modules.retyping import retyped
from mlir_validator.checking.modules.signatures import (
    attribute_differences,
    unbufferized,
)
from mlir_validator.checking.obligations.problem import (
    Function,
    Problem,
    require_fitting_signatures,
)
from mlir_validator.checking.obligations.sameness import same_program
from mlir_validator.checking.options import Options
from mlir_validator.checking.solving.budget import Budget, TimedOut
from mlir_validator.checking.solving.evidence import Unasked
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.explaining import counterexample_of
from mlir_validator.syntax import Text
from mlir_validator.syntax.plugins import load_plugin
from mlir_validator.system.failures import failed, internal_error
from mlir_validator.system.memory import why_out_of_memory
from mlir_validator.verdicts.report import (
    NO_MEMORY,
    SHORT_OF_PROOF,
    TIME_RAN_OUT,
    FunctionReport,
    Verdict,
)

_MOST_CONSTANTS = 4096
_MOST_SEALED_NAMES = 8
_REPLAY_WORK = 1_000_000
_SHARE_FOR_THE_CHANGE = 0.25
NO_FAULT = (Verdict.PROVED, *SHORT_OF_PROOF)


@dataclass(frozen=True)
class FunctionCheck:
    name: str
    source: Function
    target: Function
    texts: tuple[Text, Text]
    options: Options
    solver: Solver

    def report(self) -> FunctionReport:
        """Some ops show only as they run that their form has no model. Those get stand-ins too."""
        names = frozenset[str]()
        first = report = guarded(self.name, partial(self._check, names), self.solver)
        while (name := report.unsupported) and len(names) < _MOST_SEALED_NAMES:
            if name in names or not any(op.name == name and may_seal(op) for op in self.source.ops):
                break
            names |= {name}
            report = guarded(self.name, partial(self._check, names), self.solver)
        return report if report.verdict in NO_FAULT else first

    def _check(self, names: frozenset[str]) -> FunctionReport:
        source, target, options = self.source, self.target, self.options
        pair, is_same = sealed_pair(source, target, names), same_program(source, target)
        differences = list(attribute_differences(source.op, target.op, options.may_alias))
        differences += () if options.equivalent else unbufferized(source.op, target.op)
        differences += () if is_same else unkept_promises(pair.source, pair.target)
        interface = report_on(self.name, target.op, differences)
        if interface is not None and interface.verdict is Verdict.COUNTEREXAMPLE:
            return interface
        may_narrow = not is_same and options.method in ("auto", "prove")
        narrowed = without_common_parts(pair.source, pair.target) if may_narrow else None
        decision = self._prove_the_change(*narrowed) if narrowed else None
        if decision is not None or (pair.faults and not is_same):
            self.solver.note_unasked(Unasked.COMMON_PARTS)
        decision = decision or self._decide(pair, runs_first=narrowed is not None)
        if (found := decision.replayed) is None and interface is not None:
            return interface
        return FunctionReport(
            name=self.name,
            verdict=Verdict(decision.verdict),
            assumptions=tuple(decision.assumptions),
            warnings=tuple(decision.warnings),
            reason=decision.reason or None,
            method=decision.method or None,
            proof=tuple(decision.proof) or None,
            worst_error=decision.worst_error,
            counterexample=counterexample_of(found, self.texts, decision.without_overlap)
            if found
            else None,
        )

    def _prove_the_change(self, source: Function, target: Function) -> Decision | None:
        """A proof in which what the two have in common is uninterpreted."""
        solver, deadline = self.solver, self.solver.deadline
        solver.deadline = deadline.share(_SHARE_FOR_THE_CHANGE)
        try:
            with suppress(Unsupported):
                # What a common part gives may be infinite, and so no real.
                problem = _problem(source, target, replace(self.options, floats="ieee"), solver)
                decision = Decider(problem, solver, "prove", self.options.explain).decide()
                if self.options.floats == "real":
                    decision.warnings += rests_on_bits(problem, decision)
                return decision if decision.verdict == "proved" else None
            return None
        finally:
            solver.deadline = deadline

    def _decide(self, pair: SealedPair, runs_first: bool) -> Decision:
        """If a small change in a long program has no proof, a run is likely to show why."""
        method, solver = self.options.method, self.solver
        problem = problem_of(pair, self.options, solver)
        decision = Decider(problem, solver, method, self.options.explain).decide(runs_first)
        if decision.verdict in NO_FAULT or (doubt := pair.doubt()) is None:
            return decision
        if excuse := pair.excuse():
            raise excuse
        if decision.replayed is None:
            return decision
        budget = Budget(self.solver.deadline, _REPLAY_WORK)
        found = with_mild_answers(decision.replayed, budget) if pair.uses_results_alike() else None
        if found is None:
            raise doubt
        return replace(decision, replayed=found)


def stopped_by(name: str, error: LocatedError) -> FunctionReport:
    whole = failed(error)
    return FunctionReport(
        name=name,
        verdict=whole.verdict,
        reason=whole.reason,
        unsupported=whole.unsupported,
        file=(error.location and error.location.file) or None,
        line=(error.location and error.location.line) or None,
    )


def guarded(name: str, check: Callable[[], FunctionReport], solver: Solver) -> FunctionReport:
    """What `check` reports, or the report for why it could not."""
    try:
        return run_isolated(check, solver)
    except (InvalidInput, Unsupported) as error:
        return stopped_by(name, error)
    except TimedOut:
        reason = TIME_RAN_OUT
    except MemoryError as error:
        reason = why_out_of_memory(error)
        error.__traceback__ = None
        gc.collect()  # The next function needs the room.
    except RecursionError:
        reason = f"the programs are too large for {NO_MEMORY}"
    except Exception as error:
        reason = internal_error(error)
    return FunctionReport(name=name, verdict=Verdict.UNKNOWN, reason=reason)


def sealed_pair(
    source: Function, target: Function, names: frozenset[str] = frozenset()
) -> SealedPair:
    for op in (*source.ops, *source.symbols, *target.ops, *target.symbols):
        if any(not isinstance(x, int | str) and is_elided(x) for x in op.attributes.values()):
            raise Unsupported(ELIDED, op.location, "an elided constant")
    for name in dict.fromkeys(op.name for op in (*source.ops, *target.ops)):
        if encoding_of(name) is None:
            load_plugin(name.partition(".")[0])
    require_fitting_signatures(source, target)
    return SealedPair.of(*retyped(source, target), names)


def problem_of(pair: SealedPair, options: Options, solver: Solver) -> Problem:
    """The problem, once all that it uses is known to be supported. Call it inside a term scope."""
    joined = pair.faults and without_common_parts(pair.source, pair.target, only_stand_ins=True)
    return _problem(*(joined or (pair.source, pair.target)), options, solver)


def _problem(source: Function, target: Function, options: Options, solver: Solver) -> Problem:
    ops = [*source.ops, *target.ops]
    settings: dict[str, object] = {"scratch": options.scratch}
    settings["modules"] = source.module, target.module
    settings["target_attributes"] = target.module.attributes
    settings |= {} if options.iab_unit is None else {"iab_unit": options.iab_unit}
    folded = frozenset(_float_constants(target.ops)) - frozenset(_float_constants(source.ops))
    semantics = Semantics(
        options.order == "any",
        options.strict_float,
        folded,
        settings,
        options.may_alias,
        source.module,
        frozenset(source.globals | target.globals),
        lambda claim: solver.holds(claim, "a combiner is associative and commutative"),
        as_reals=options.floats == "real",
        has_pointers=source.has_pointers or target.has_pointers,
        ulps=options.ulps,
    )
    problem = Problem(source, target, semantics)
    check_machine(source.module)
    check_machine(target.module)
    check_supported(ops)
    check_one_vscale(ops if problem.is_scalable else ())
    check_promises(source.module, target.unpaired(source.module))
    return problem


def _float_constants(ops: list[Op]) -> Iterator[Term]:
    for constant in (op.attributes.get("value") for op in ops):
        if isinstance(constant, FloatBits | Elements):
            format = constant.type.element if isinstance(constant, Elements) else constant.type
            patterns = (
                constant.values[:_MOST_CONSTANTS]
                if isinstance(constant, Elements)
                else (constant.bits,)
            )
            if isinstance(format, FloatType):
                yield from (floats.floating(format, ieee.from_bits(format, n)) for n in patterns)
