"""A program's freedom. Whatever an op leaves open is decided by one `choice` term.

A choice belongs to one run of one op: it is a function of the iteration. It is a Boolean, so it
can pick one of two results. A result with more outcomes is an unknown that the choice names.
"""

from collections.abc import Iterable, Sequence

from mlir_encodings.ir import I1
from mlir_encodings.terms.core import BOOL, KINDS, Kind, Term, make, name_of
from mlir_encodings.terms.elements import array
from mlir_encodings.terms.floats import format_of

CHOICE = "choice"
"""Starts the names of the inputs that make a target's choices in a replay."""


def site_name(is_source: bool, ordinal: int, kind: str) -> str:
    return f"{CHOICE} {'source' if is_source else 'target'} {ordinal} {kind}"


def choice(site: str, instance: Sequence[Term]) -> Term:
    return make("choice", BOOL, (array(site, I1, 0), *instance))


def site_of(choice: Term) -> Term:
    return choice.args[0]


def instance_of(choice: Term) -> tuple[Term, ...]:
    return choice.args[1:]


def kind_of(choice: Term) -> str:
    return name_of(site_of(choice)).split(" ", 3)[3]


def is_site(symbol: Term) -> bool:
    return symbol.kind == "array" and name_of(symbol).startswith(f"{CHOICE} ")


def is_sources(choice: Term) -> bool:
    return choice.kind == "choice" and name_of(site_of(choice)).startswith(f"{CHOICE} source")


def has_choices(terms: Iterable[Term]) -> bool:
    return any(is_site(symbol) for term in terms for symbol in term.free)


def inputs_of(term: Term) -> frozenset[Term]:
    """The unknowns that `term` depends on, other than choices."""
    return term.free - {symbol for symbol in term.free if is_site(symbol)}


def relaxed(exact: Term, flags: frozenset[str], choice: Term) -> Term:
    """A float that fastmath `flags` allow to differ from `exact`."""
    return make("relaxed", format_of(exact), (exact, choice), flags)


def open_element(usual: Term, given: Sequence[Term], choice: Term) -> Term:
    """One of several elements, of which `usual` is one. Which others depends on `given` alone."""
    return make("open", usual.sort, (usual, *given, choice))


KINDS.update(
    choice=Kind(
        lambda _, args: make("choice", BOOL, tuple(args)),
        lambda _, values: values[0](tuple(values[1:]))[0] % 2 == 1,
    ),
    relaxed=Kind(
        lambda term, args: relaxed(args[0], term.data, args[1]), lambda _, values: values[0]
    ),
    open=Kind(
        lambda _, args: open_element(args[0], args[1:-1], args[-1]), lambda _, values: values[0]
    ),
)
