"""Working out a lit.cfg's plain data. The file is parsed, and none of it is handed to Python.

What depends on anything else, such as the build or the environment, is unknown, and a statement
that needs it leaves the configuration as it was.
"""

import ast
import operator
import os
import platform
import sys
import warnings
from collections.abc import Callable, Sequence, Sized
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from mlir_validator.workflows.lit.substitutions import pattern_of

_LONGEST = 1 << 14
_MOST_STEPS = 100_000
_FUNCTIONS: dict[str, Callable[..., object]] = {
    "list": list,
    "set": set,
    "tuple": tuple,
    "re.escape": pattern_of,
    "os.path.join": os.path.join,
    "os.path.dirname": os.path.dirname,
    "os.path.abspath": os.path.abspath,
    "platform.system": platform.system,
}
_METHODS: dict[type, set[str]] = {
    list: {"append", "extend", "insert", "remove", "pop", "clear", "copy"},
    set: {"add", "update", "remove", "discard", "clear", "copy", "union", "difference"},
    str: {"startswith", "endswith", "lower", "upper", "split", "strip"},
}
_OPERATORS: dict[type, Callable[[Any, Any], object]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.BitOr: operator.or_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_IN_PLACE: dict[type, Callable[[Any, Any], object]] = {
    ast.Add: operator.iadd,
    ast.Sub: operator.isub,
    ast.BitOr: operator.ior,
}
_UNKNOWN = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, RecursionError)


class _Exit(Exception):
    pass


def evaluate(path: Path, config: SimpleNamespace) -> None:
    """Does to `config` what the file is sure to."""
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(path.read_bytes()).body
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return
    with suppress(_Exit):
        _Evaluator(path, config).run(statements)


class _Evaluator:
    def __init__(self, path: Path, config: SimpleNamespace) -> None:
        self._config, self._settings, self._steps = config, set(vars(config)), 0
        self._names: dict[str, Any] = {"__file__": str(path)}

    def run(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            try:
                self._statement(statement)
            except _UNKNOWN:
                self._forget(statement)

    def _forget(self, statement: ast.stmt) -> None:
        """Whatever it may have assigned, but for lit's own settings."""
        for node in ast.walk(statement):
            match node:
                case ast.Name(name, ast.Store()):
                    self._names.pop(name, None)
                case ast.Attribute(ast.Name("config"), name, ast.Store()):
                    if name not in self._settings:
                        vars(self._config).pop(name, None)

    def _statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("sys"), "exit"))):
                raise _Exit
            case ast.Expr(expression):
                self._value(expression)
            case ast.Assign(targets, expression):
                value = self._value(expression)
                for each in targets:
                    self._assign(each, value)
            case ast.AugAssign(target, how, expression):
                self._assign(target, _IN_PLACE[type(how)](*map(self._value, (target, expression))))
            case ast.If(test, body, otherwise):
                self.run(body if self._value(test) else otherwise)
            case ast.For(target, items, body, []) if not _jumps(statement):
                for item in list(self._value(items)):
                    self._assign(target, item)
                    self.run(body)
            case _:
                raise ValueError

    def _assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(name):
                self._names[name] = value
            case ast.Attribute(ast.Name("config"), name):
                vars(self._config)[name] = value
            case ast.Tuple(targets):
                for each, item in zip(targets, value, strict=True):
                    self._assign(each, item)
            case ast.Subscript(items, index):
                self._value(items)[self._value(index)] = value
            case _:
                raise ValueError

    def _value(self, node: ast.expr) -> Any:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise _Exit
        value = self._expression(node)
        if isinstance(value, Sized) and len(value) > _LONGEST:
            raise ValueError
        return value

    def _expression(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self._names[name]
            case ast.Attribute(ast.Name("config"), name):
                return vars(self._config)[name]
            case ast.Attribute(ast.Name("sys"), "platform"):
                return sys.platform
            case ast.Tuple(items):
                return tuple(map(self._value, items))
            case ast.List(items):
                return self._known(items)
            case ast.Set(items):
                return set(self._known(items))
            case ast.JoinedStr(parts):
                return "".join(map(self._value, parts))
            case ast.FormattedValue(part, -1, None):
                return self._value(part)
            case ast.Subscript(whole, index):
                return self._value(whole)[self._value(index)]
            case ast.Slice(lower, upper, None):
                return slice(lower and self._value(lower), upper and self._value(upper))
            case ast.UnaryOp(ast.Not(), operand):
                return not self._value(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return -self._value(operand)
            case ast.BinOp(left, how, right) | ast.Compare(left, [how], [right]):
                return _OPERATORS[type(how)](self._value(left), self._value(right))
            case ast.BoolOp(how, operands):
                return self._either(isinstance(how, ast.Or), operands)
            case ast.IfExp(test, chosen, otherwise):
                return self._value(chosen if self._value(test) else otherwise)
            case ast.ListComp(element, [loop]):
                return self._comprehension(element, loop)
            case ast.Call(function, arguments, []):
                return self._function(function)(*map(self._value, arguments))
        raise ValueError

    def _known(self, items: Sequence[ast.expr]) -> list[Any]:
        """One substitution that is computed does not spoil the others in its list."""
        known = []
        for item in items:
            with suppress(*_UNKNOWN):
                known.append(self._value(item))
        return known

    def _either(self, is_or: bool, operands: Sequence[ast.expr]) -> Any:
        for value in map(self._value, operands):
            if bool(value) == is_or:
                break
        return value

    def _comprehension(self, element: ast.expr, loop: ast.comprehension) -> list[Any]:
        made = []
        for item in self._value(loop.iter):
            self._assign(loop.target, item)
            if all(map(self._value, loop.ifs)):
                made.append(self._value(element))
        return made

    def _function(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute) and ast.unparse(node) not in _FUNCTIONS:
            owner = self._value(node.value)
            if node.attr in _METHODS[type(owner)]:
                return getattr(owner, node.attr)
        return _FUNCTIONS[ast.unparse(node)]


def _jumps(loop: ast.stmt) -> bool:
    return any(isinstance(node, ast.Break | ast.Continue) for node in ast.walk(loop))
