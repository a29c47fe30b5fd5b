"""What both lowerings share: naming, Booleans, and the unknowns that a model assigns."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence

from mlir_encodings.ir import FloatType
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import Term
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.rewriting import subterms


@dataclass(frozen=True)
class Probe:
    """What to ask a model about one unknown: a variable, or half of a read or a state."""

    term: Term
    expression: str
    index: tuple[str, ...] = ()


def is_opaque(term: Term) -> bool:
    """Whether solvers see `term` as a bare unknown, whatever is inside it."""
    return term.kind in ("result", "relaxed", "open", "choice")


class Script(ABC):
    """The declarations and the assertion for one formula."""

    def __init__(self, formula: Term) -> None:
        self.lines: list[str] = []
        self.probes: list[Probe] = []
        self.exact = True
        """Whether a model of the script is one of the formula. A refutation always is."""
        self._symbols: dict[object, str] = {}
        self._booleans: dict[Term, str] = {}
        self.nodes = list(subterms([formula], lambda term: not is_opaque(term)))
        self.symbolic_reads: dict[Term, list[Term]] = {}
        reads = [term for term in self.nodes if term.kind == "read"]
        moving = {read.args[0] for read in reads if any(at.kind != "int" for at in read.args[1:])}
        for read in reads:
            if read.args[0] in moving:
                self.symbolic_reads.setdefault(read.args[0], []).append(read)
        self.lines.append(f"(assert {self.boolean(formula)})")

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def define(self, sort: str, expression: str) -> str:
        if len(expression) < 24:
            return expression
        name = f"t{len(self.lines)}"
        self.lines.append(f"(define-fun {name} () {sort} {expression})")
        return name

    def unknown(
        self, key: object, hint: str, sort: str, arguments: Sequence[tuple[str, str]] = ()
    ) -> str:
        """The function `key`, applied to (expression, sort) pairs."""
        signature = " ".join(argument_sort for _, argument_sort in arguments)
        name = self._symbols.get((key, signature, sort))
        if name is None:
            name = f"_{re.sub(r'[^A-Za-z0-9.]+', '_', hint).strip('_')}!{len(self._symbols)}"
            self._symbols[key, signature, sort] = name
            self.lines.append(f"(declare-fun {name} ({signature}) {sort})")
        return f"({name} {' '.join(text for text, _ in arguments)})" if arguments else name

    def half(self, term: Term, sort: str) -> str:
        """The value or the poison of an element that is a read, a state or a fold's result."""
        [element] = term.args
        arguments: list[tuple[str, str]] = []
        if element.kind == "read" and element.args[0] in self.symbolic_reads:
            arguments = self.index(element)
            name = self.unknown((term.kind, element.args[0]), _hint(term), sort, arguments)
        else:
            name = self.unknown(term, _hint(term), sort)
        self.exact &= not is_opaque(element)
        self.probes.append(Probe(term, name, tuple(text for text, _ in arguments)))
        return name

    def boolean(self, term: Term) -> str:
        text = self._booleans.get(term)
        if text is None:
            text = self._booleans[term] = self.define("Bool", self._boolean(term))
        return text

    def _boolean(self, term: Term) -> str:
        if term.kind == "bool":
            return "true" if term.data else "false"
        if term.kind in ("not", "and", "ite"):
            return f"({term.kind} {' '.join([self.boolean(part) for part in term.args])})"
        if term.kind == "choice":
            self.exact &= all(part.is_literal for part in term.args[1:])
            return self.unknown(term, "choice", "Bool")
        return self.half(term, "Bool") if term.kind == "poison" else self.predicate(term)

    @abstractmethod
    def predicate(self, term: Term) -> str:
        """A test on integers or floats."""

    @abstractmethod
    def index(self, read: Term) -> list[tuple[str, str]]:
        """The indices of a read, each with its sort."""


def _hint(half: Term) -> str:
    [element] = half.args
    if element.kind == "read":
        index = [str(part.low) for part in element.args[1:] if part.kind == "int"]
        base = ".".join([name_of(element.args[0]), *index])
    else:
        base = name_of(element) if element.kind == "state" else "fold"
    return base + (".poison" if half.kind == "poison" else "")


def float_format(term: Term) -> FloatType:
    assert isinstance(term.sort, FloatType)
    return term.sort
