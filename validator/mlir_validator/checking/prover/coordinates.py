"""Giving the points of different folds common names, by what they read.

Everything here is a guess, which the solver then has to confirm.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product

from mlir_encodings.terms import INT, ZERO, Term, all_of, fresh_variable, in_order, maximum, total
from mlir_encodings.terms.elements import value_of
from mlir_encodings.terms.folds import Fold, Piece
from mlir_encodings.terms.integers import linear_parts, weighted_sum
from mlir_encodings.terms.rewriting import Substitution, subterms
from mlir_validator.checking.prover.elimination import eliminate
from mlir_validator.checking.solving.solver import reads_data
from mlir_validator.checking.symbolic.bounds import Lattice, atoms, ends, in_interval
from mlir_validator.checking.symbolic.facts import Facts
from mlir_validator.checking.symbolic.instances import mixed_radix

Landmarks = dict[object, list[tuple[Term, ...]]]
"""The indices at which a step reads each array, and the indices that it computes with."""

_COMPUTED = "computed with"
_MOST_GUESSES = 12


def landmarks(piece: Piece) -> Landmarks:
    def is_index(term: Term) -> bool:
        return term.sort is INT and not reads_data(term)

    # A loop that steps only where its data passes a test may read nothing else.
    nodes = list(subterms([*piece.steps, *[piece.guard] * (not piece.free)]))
    inner = [
        name for n in nodes if n.kind == "fold" for p in Fold.of(n).pieces for name in p.variables
    ]
    at_start = Substitution(dict.fromkeys(inner, ZERO))
    found: Landmarks = {}

    def add(key: object, index: Sequence[Term]) -> None:
        index = tuple(map(at_start, index))
        moves = any(not part.free.isdisjoint(piece.variables) for part in index)
        if (moves or not piece.variables) and index not in found.setdefault(key, []):
            found[key].append(index)

    for term in nodes:
        if term.kind == "read" and len(term.args) > 1:
            add(term.args[0], term.args[1:])
        elif term.kind == "table":
            add(term.data, term.args)
    # What makes a step poison is mostly the masks and padding that it has been cleared of.
    values = [value_of(step) for step in piece.steps]
    outside_indices = subterms(
        values, lambda t: t.kind not in ("read", "table", "result", "choice")
    )
    for term in outside_indices if piece.variables else ():
        if term.kind == "sum" and reads_data(term):
            _, parts = linear_parts(term)
            add(_COMPUTED, [weighted_sum(0, ((a, n) for a, n in parts.items() if is_index(a)))])
        elif term.kind in ("wrap", "pack", "to_float", "le", "zero") and is_index(term.args[0]):
            add(_COMPUTED, term.args[:1])
        elif term.kind in ("product", "ite") and reads_data(term):
            for part in filter(is_index, term.args):
                add(_COMPUTED, [part])
    return {key: indices for key, indices in found.items() if indices}


def _independent(expressions: Sequence[Term], variables: Sequence[Term]) -> list[Term]:
    """As many independent ones as there are, simplest first."""
    basis: list[dict[Term, Fraction]] = []

    def remainder(expression: Term) -> dict[Term, Fraction]:
        """What the chosen ones leave open. They decide a quotient if they decide its dividend."""
        row = {
            atom: Fraction(n)
            for atom, n in linear_parts(expression)[1].items()
            if not atom.free.isdisjoint(variables)
            if atom.kind not in ("div", "mod") or any(map(remainder, atom.args))
        }
        for other in basis:
            pivot = next(iter(other))
            scale = row.get(pivot, 0) / other[pivot]
            merged = {atom: row.get(atom, 0) - scale * other.get(atom, 0) for atom in row | other}
            row = {atom: n for atom, n in merged.items() if n}
        return row

    def intricacy(term: Term) -> tuple[bool, int]:
        moving = [atom for atom in linear_parts(term)[1] if not atom.free.isdisjoint(variables)]
        return any(atom.args for atom in moving), len(term.free.intersection(variables))

    chosen = []
    for expression in sorted(expressions, key=intricacy):
        if row := remainder(expression):
            basis.append(row)
            chosen.append(expression)
    return chosen


def _recast(piece: Piece, names: Sequence[Term], values: Sequence[Term], facts: Facts) -> Piece:
    """`piece` with `names` equal to `values`, and without the variables that this determines."""
    equations = all_of(name.eq(value) for name, value in zip(names, values, strict=True))
    return eliminate(replace(piece, guard=piece.guard & equations), facts)


def canonical(piece: Piece, facts: Facts) -> Piece:
    """`piece` over no more variables than its reads need, so a tiled fold looks plain."""
    if piece.free and reads_data(piece.guard):
        # A scatter's points also differ in where they land, which its steps don't show.
        return piece
    marks = landmarks(piece)
    indices = [part for key in marks for index in marks[key] for part in index]
    chosen = _independent([part for part in indices if not reads_data(part)], piece.variables)
    if not chosen or len(chosen) >= len(piece.variables):
        return piece
    names = tuple(fresh_variable("k", part.low, part.high) for part in chosen)
    recast = _recast(piece, names, chosen, facts)
    variables = (*names, *recast.variables)
    return piece if len(variables) > len(piece.variables) else replace(recast, variables=variables)


def _placements(reference: Piece, piece: Piece) -> Iterator[list[Term]]:
    """For each way to pair the reads, the differences that would have to be zero."""
    ours, theirs = landmarks(reference), landmarks(piece)
    keys = sorted((key for key in ours if key in theirs), key=lambda key: key == _COMPUTED)
    options = [[(ours[key][0], index) for index in theirs[key]] for key in keys]
    for pairs in islice(product(*options), _MOST_GUESSES):
        yield [a - b for first, second in pairs for a, b in zip(first, second, strict=True)]


def _same_trip(reference: Piece, ours: Term, piece: Piece, theirs: Term) -> Term:
    """The value of `ours` after as many trips as `theirs` has made."""
    (start, step), (other_start, other_step) = (
        (maximum(*ends(name, known)[0]), Lattice.of(name, known).step)
        for name, known in ((ours, atoms(reference.guard)), (theirs, atoms(piece.guard)))
    )
    if not (start.free | step.free).isdisjoint(reference.variables):
        return theirs
    distance = theirs - other_start
    return start + (distance if step is other_step else distance // other_step * step)


def guesses(reference: Piece, piece: Piece) -> list[tuple[Term, ...]]:
    """Which point of `reference` a point of `piece` might be."""
    found: dict[tuple[Term, ...], None] = {}
    for differences in _placements(reference, piece):
        # Equations about the followed element alone must not decide a variable.
        moving = [d for d in differences if not d.free.isdisjoint(reference.variables)]
        data_free = [d for d in moving if not reads_data(d)]
        solution = mixed_radix(reference.variables, data_free)
        used = {name for value in solution.values() for name in value.free}
        unread = [name for name in reference.variables if name not in solution]
        spare = [name for name in piece.variables if name not in used]
        if len(unread) == len(spare):
            pairs = zip(unread, spare, strict=True)
            solution |= {ours: _same_trip(reference, ours, piece, theirs) for ours, theirs in pairs}
        else:
            solution |= dict.fromkeys(unread, total(spare) if len(unread) == 1 else ZERO)
        finish = Substitution({name: solution[name] for name in unread})
        found[tuple(finish(solution[name]) for name in reference.variables)] = None
    return list(found)


def placed(reference: Piece, piece: Piece, point: Sequence[Term], facts: Facts) -> Piece | None:
    """`piece` over the variables of `reference`, which are at `point`.

    None unless each of its points is shown to have a place there, and one of its own.
    """
    names = reference.variables
    inside = all_of(map(in_interval, point, names))
    if not facts.given(piece.guard).proves(inside, "a visited point exists in the source"):
        return None
    recast = _recast(piece, names, point, facts)
    return None if recast.variables else replace(recast, variables=names)


def arrays_read(piece: Piece) -> tuple[Term, ...]:
    symbols = {symbol for step in piece.steps for symbol in step.free}
    return in_order(symbol for symbol in symbols if symbol.kind == "array" and symbol.data[2] > 0)
