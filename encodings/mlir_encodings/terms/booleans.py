"""Conjunction, negation and choice. Disjunction is a negated conjunction."""

from collections.abc import Iterable

from mlir_encodings.terms.core import (
    BOOL,
    FALSE,
    KINDS,
    TRUE,
    Kind,
    Term,
    in_order,
    lift,
    make,
    remembered,
)


def negate(condition: Term) -> Term:
    if condition.kind == "bool":
        return FALSE if condition is TRUE else TRUE
    if condition.kind == "not":
        return condition.args[0]
    if condition.kind == "le":
        return remembered(_opposite, condition)
    return make("not", BOOL, (condition,))


def _opposite(comparison: Term) -> Term:
    return make("le", BOOL, (1 - comparison.args[0],))


def conjuncts(condition: Term) -> tuple[Term, ...]:
    if condition is TRUE:
        return ()
    return condition.args if condition.kind == "and" else (condition,)


def all_of(conditions: Iterable[Term]) -> Term:
    parts: set[Term] = set()
    for condition in conditions:
        if condition is FALSE:
            return FALSE
        parts.update(conjuncts(condition))
    if len(parts) < 2:
        return parts.pop() if parts else TRUE
    for part in parts:
        if part.kind == "not" and parts.issuperset(conjuncts(part.args[0])):
            return FALSE
    return make("and", BOOL, in_order(parts))


def any_of(conditions: Iterable[Term]) -> Term:
    return negate(all_of([negate(part) for part in conditions if part is not FALSE]))


def ite(condition: Term, if_true: Term | int, if_false: Term | int) -> Term:
    """If-then-else, over any sort."""
    then, otherwise = lift(if_true), lift(if_false)
    if condition is TRUE or then is otherwise:
        return then
    if condition is FALSE:
        return otherwise
    if then.sort is BOOL:
        if then.kind == "bool":
            return condition | otherwise if then is TRUE else ~condition & otherwise
        if otherwise.kind == "bool":
            return ~condition | then if otherwise is TRUE else condition & then
    if condition.kind == "not":
        condition, then, otherwise = condition.args[0], otherwise, then
    if then.kind == "ite" and then.args[0] is condition:
        return ite(condition, then.args[1], otherwise)
    if otherwise.kind == "ite" and otherwise.args[0] is condition:
        return ite(condition, then, otherwise.args[2])
    low, high = min(then.low, otherwise.low), max(then.high, otherwise.high)
    return make("ite", then.sort, (condition, then, otherwise), None, low, high)


KINDS["not"] = Kind(lambda _, args: negate(args[0]), lambda _, values: not values[0])
KINDS["and"] = Kind(lambda _, args: all_of(args), lambda _, values: all(values))
KINDS["ite"] = Kind(
    lambda _, args: ite(*args), lambda _, values: values[1] if values[0] else values[2]
)
