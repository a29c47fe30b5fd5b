"""A proof makes each choice of the source once, however many of its goals depend on it.

Goals pick for themselves. Each pick is then shown to agree with every other, and with itself at
another element, wherever both are about the same run of the same op.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from mlir_encodings.terms import FALSE, TRUE, Term, all_of, in_order
from mlir_encodings.terms.choices import instance_of, kind_of, site_of
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.rewriting import Substitution, fresh_copy
from mlir_encodings.values.windows import same_index
from mlir_validator.checking.freedom.following import Pick
from mlir_validator.checking.prover.goals import Mismatch, Proof
from mlir_validator.checking.symbolic.facts import Facts


class ChoosesAgain(Mismatch):
    """The target makes several choices where the source makes one."""

    def __init__(self, choice: Term, facts: Facts, focus: Sequence[Term]) -> None:
        reason = "the target may differ from itself where the source makes one choice of"
        super().__init__(f"{reason} {kind_of(choice)}", facts, TRUE, focus)
        self.site = name_of(site_of(choice))


def _is_local(symbol: Term) -> bool:
    """Whether a goal made it up, so that another goal's may differ."""
    return "!" in name_of(symbol)


def _guard(facts: Facts) -> Term:
    """What is known of the goal's own variables."""
    return all_of(
        fact
        for fact in facts.known
        if any(map(_is_local, fact.free))
        if all(symbol.kind == "variable" or not _is_local(symbol) for symbol in fact.free)
    )


def _agree(first: Pick, first_guard: Term, second: Pick, second_guard: Term, facts: Facts) -> bool:
    ours, theirs = instance_of(first.choice), instance_of(second.choice)
    terms = [*theirs, *second.indices, second_guard]
    local = {s for term in terms for s in term.free if s.kind == "variable" and _is_local(s)}
    if (
        first is second
        and local.issubset(ours)
        and all(s.kind == "variable" for t in first.indices for s in t.free)
    ):
        return True
    apart = Substitution({symbol: fresh_copy(symbol) for symbol in in_order(local)})
    same_run = same_index(ours, [*map(apart, theirs)]) if len(ours) == len(theirs) else FALSE
    alike = first.label == second.label and len(first.indices) == len(second.indices)
    same = all_of(map(Term.eq, first.indices, map(apart, second.indices))) if alike else FALSE
    both = first_guard & apart(second_guard) & same_run
    if (claim := both.implies(same)) is TRUE:
        return True
    given = replace(facts, known=tuple(f for f in facts.known if not any(map(_is_local, f.free))))
    return given.holds(claim, "the source makes a choice once")


def commit(proof: Proof, picks: Iterable[Pick], facts: Facts, focus: Sequence[Term] = ()) -> None:
    """Raise `Mismatch` unless `picks` agree with all that the proof has picked."""
    guard = None
    for pick in picks:
        guard = _guard(facts) if guard is None else guard
        earlier = proof.picks.get(site := site_of(pick.choice), ())
        if (pick, guard) in earlier:
            continue
        if not all(_agree(pick, guard, *other, facts) for other in ((pick, guard), *earlier)):
            raise ChoosesAgain(pick.choice, facts, focus)
        proof.picks[site] = (*earlier, (pick, guard))
