"""Evaluating terms to Python values. An element evaluates to a (value, poison) pair."""

from collections.abc import Callable, Sequence
from typing import Any

from mlir_encodings.terms.core import KINDS, SYMBOL_KINDS, Term
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.terms.rewriting import subterms, transform


class Evaluator:
    """Evaluates the same fold-free terms many times."""

    def __init__(self, roots: Sequence[Term]) -> None:
        roots = transform(
            roots, lambda term: term.data.apply(*term.args) if term.kind == "combine" else term
        )
        nodes = list(subterms(roots))
        slots = {term: slot for slot, term in enumerate(nodes)}
        self._literals = [literal_value(term) if term.is_literal else None for term in nodes]
        self._symbols = [(slots[term], term) for term in nodes if term.kind in SYMBOL_KINDS]
        self._steps = [
            (slots[term], KINDS[term.kind].evaluate, term, [slots[arg] for arg in term.args])
            for term in nodes
            if term.args
        ]
        self._roots = [slots[root] for root in roots]

    @property
    def size(self) -> int:
        return len(self._steps)

    def __call__(self, value_of_symbol: Callable[[Term], Any]) -> list[Any]:
        """The roots' values. An array's value is a function from an index tuple to an element."""
        values = list(self._literals)
        for slot, symbol in self._symbols:
            values[slot] = value_of_symbol(symbol)
        for slot, evaluate, term, arguments in self._steps:
            values[slot] = evaluate(term, [values[argument] for argument in arguments])
        return [values[root] for root in self._roots]
