"""A proof that says nothing, and warnings: a value that order decides, or why there is no proof."""

from contextlib import suppress

from mlir_encodings.ir import Op, ShapedType
from mlir_encodings.ir.traits import Asserts, MultiplyAdds
from mlir_encodings.ir.types import holds_floats
from mlir_encodings.machine import Machine, OutOfReach, Violation, ViolationKind
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.terms import FALSE, TRUE, Term, all_of, any_of
from mlir_encodings.terms.elements import poison_of
from mlir_encodings.terms.folds import Fold
from mlir_encodings.values.windows import fresh_index, within
from mlir_validator.checking.bounded.choices import row_major
from mlir_validator.checking.bounded.unrolled import unroll
from mlir_validator.checking.findings import Decision
from mlir_validator.checking.freedom.regrouping import FloatStep
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.traces import Trace
from mlir_validator.checking.prover.goals import Proof
from mlir_validator.checking.prover.lemmas import commute, with_plain_ties
from mlir_validator.checking.prover.prove import facts_of
from mlir_validator.checking.prover.summarising import ProvingMachine
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.solving.sampling import Formula, samples
from mlir_validator.checking.solving.solver import Solver, Status
from mlir_validator.checking.symbolic.definitions import Unfolding
from mlir_validator.verdicts.report import NOT_AS_REALS

ALWAYS_UB = "the source has UB, or breaks an assumption, on every input, so any target refines it"
ALWAYS_POISON = "the source's results are always poison, so any target refines it"
_WORK = 5_000


def _makes_poison(term: Term) -> bool:
    """Whether `term` can be poison when nothing that it reads is."""
    pending, seen = [poison_of(term)], set[Term]()
    while pending:
        part = pending.pop()
        if part in seen:
            continue
        seen.add(part)
        if part.kind in ("and", "not"):
            pending += part.args
        elif part.kind == "poison" and part.args[0].kind == "result":
            fold = Fold.of(part.args[0])
            pending += map(poison_of, (*fold.initial, *(s for p in fold.pieces for s in p.steps)))
        elif part.kind != "poison" and part is not FALSE:
            return True
    return False


def _always_by_unrolling(problem: Problem, solver: Solver) -> str | None:
    source = unroll(problem, Inputs(), Budget(solver.deadline, _WORK), is_source=True)
    machine = source.machine
    if source.results is None:
        return ALWAYS_UB
    cells = [r.at(index).poison for r in source.results for index in machine.box(r.shape)]
    violations = [
        violation
        for violation in machine.violations
        if violation.kind in (ViolationKind.UB, ViolationKind.ASSUMED)
    ]
    defined, poisoned = row_major([all_of(~h.condition for h in violations), all_of(cells)])
    useful = defined & ~poisoned if cells and not _changes_memory(source) else defined
    if any(samples(Formula(useful), Inputs(), 8, solver.deadline)):
        return None
    if solver.holds(~defined, "the source is ever defined"):
        return ALWAYS_UB
    return ALWAYS_POISON if solver.holds(~useful, "a result is ever not poison") else None


def _changes_memory(source: Trace[Machine]) -> bool:
    machine = source.machine
    return bool(machine.outside.effects or machine.outside.has_called or source.handed) or any(
        buffer.observed for buffer in machine.memory.heap
    )


def _is_certain(violation: Violation, solver: Solver) -> bool:
    """Whether some iteration, however late, gets there on every input."""
    if not violation.condition.free.issubset(violation.variables):
        return False
    return solver.check(violation.condition, "a loop has UB").status is Status.POSSIBLE


def vacuity(problem: Problem, source: Trace[ProvingMachine] | None, solver: Solver) -> str | None:
    """The reason, if every target would refine this source."""
    if source is not None:
        if source.results is None:
            return ALWAYS_UB
        machine, unfold = source.machine, Unfolding(source.machine.definitions)
        about_data = any(s.kind != "variable" for h in machine.violations for s in h.condition.free)
        facts = facts_of(machine, unfold) if len(machine.definitions) < 32 else machine.facts
        if solver.holds(~facts.example_of(TRUE), "the source is ever defined"):
            return ALWAYS_UB
        if any(_is_certain(violation, solver) for violation in machine.violations):
            return ALWAYS_UB
        elements = [definition.element for definition in machine.definitions]
        indices = [fresh_index(result.shape, "j") for result in source.results]
        results = [r.at(index).element for r, index in zip(source.results, indices, strict=True)]
        risky = any(map(_makes_poison, elements + results))
        if risky and results and not _changes_memory(source) and len(elements) < 32:
            rows = zip(source.results, indices, results, strict=True)
            inside = [(within(at, r.shape), poison_of(unfold(e))) for r, at, e in rows]
            claim = all_of(a.implies(b) for a, b in inside)
            if facts.proves(claim, "a result is ever not poison"):
                return ALWAYS_POISON if any_of(a for a, _ in inside) is not FALSE else None
        if not (
            risky or about_data or any(violation.variables for violation in machine.violations)
        ):
            return None
    with suppress(OutOfReach):
        return _always_by_unrolling(problem, solver)
    return None


def dropped_assertions(problem: Problem, source: ProvingMachine) -> list[str]:
    """A failing assertion is UB, so a target may drop it. Users seldom mean it to."""
    kept = {op.attributes.get("msg") for op in problem.target.ops if op.has(Asserts)}
    dropped = {
        violation.op: None
        for violation in (*source.violations, *source.loops.absorbed)
        if violation.op.has(Asserts) and violation.op.attributes.get("msg") not in kept
        if "assertion" in violation.reason
        and not source.facts.solver.holds(~violation.condition, "an assertion holds")
    }
    return [
        f"the target drops the assertion at line {op.location.line} of the source, which can fail"
        for op in dropped
    ]


def new_fusing(problem: Problem) -> list[str]:
    """A likely reason why a target with the right terms has no proof."""
    ours, theirs = (
        [op for op in side.ops if op.has(MultiplyAdds) and is_float(op)]
        for side in (problem.source, problem.target)
    )
    return [
        f"'{op.name}' at line {op.location.line} of the target may round a multiply and an add "
        "as one, and the source has no op that does"
        for op in ([] if ours else theirs[:1])
    ]


def is_float(op: Op) -> bool:
    types = (each.type for each in op.results)
    return any(holds_floats(t.element if isinstance(t, ShapedType) else t) for t in types)


def order_dependence(problem: Problem, machine: ProvingMachine) -> list[str]:
    warnings = {}
    for states, piece, facts in machine.open_orders:
        known = all(step.kind == "combine" for step in piece.steps)
        if known or FloatStep.of(piece.steps[0], states[0]) or piece.origin in warnings:
            continue
        plain = [with_plain_ties(piece, states)]
        if piece.origin and not commute(Proof(problem.semantics), states, plain, facts, True):
            warnings[piece.origin] = (
                f"the value of '{piece.origin.name}' at line {piece.origin.location.line} of the "
                "source may depend on its visit order; a target that follows any order refines it"
            )
    return list(warnings.values())


def rests_on_bits(problem: Problem, decision: Decision) -> list[str]:
    """For a user who asked about reals, if another prover has answered."""
    values = (x for op in (*problem.source.ops, *problem.target.ops) for x in op.results)
    has_floats = any(holds_floats(getattr(x.type, "element", x.type)) for x in values)
    return [NOT_AS_REALS] * (has_floats and decision.verdict in ("proved", "bounded"))
