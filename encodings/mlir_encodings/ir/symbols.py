"""Finding functions and globals by name, through nested modules."""

import re
from collections.abc import Iterator
from functools import lru_cache

from mlir_encodings.ir import DialectAttribute, Op, OpaqueType, SymbolRef
from mlir_encodings.ir.attributes import parts
from mlir_encodings.ir.traits import Call, FunctionLike, Global, Module, traits_of
from mlir_encodings.ir.types import FloatType, IntegerType

_PLAIN = int, str, IntegerType, FloatType
_VISIBILITIES = {"private": 0, "nested": 1, "public": 2}
_LOCAL_LINKAGES = ("internal", "private")
_STRING = r'"(?:[^"\\]|\\.)*+"'
_NAME = re.compile(rf"@([\w$.-]++|{_STRING})")
_IN_TEXT = re.compile(rf"{_STRING}|({_NAME.pattern}(?:\s*::\s*{_NAME.pattern})*)")


def members(module: Op) -> list[Op]:
    return [op for region in module.regions for block in region for op in block.ops]


def name_of(op: Op) -> str:
    return op.attribute("sym_name", str, "")


def has_body(function: Op) -> bool:
    return any(function.regions)


def is_definition(op: Op) -> bool:
    """Whether it is a function with a body."""
    return op.has(FunctionLike) and has_body(op)


def is_declaration(op: Op) -> bool:
    return op.has(FunctionLike) and not has_body(op)


def as_buffer(op: Op) -> Op | None:
    """A global, with the attributes that its trait speaks of. None if it has no model."""
    trait = op.trait(Global)
    return trait.restated(op) if trait else None


def _visibility(op: Op) -> int:
    linkage = op.attributes.get("linkage") or op.attributes.get("llvm.linkage")
    if isinstance(linkage, DialectAttribute) and linkage.body in _LOCAL_LINKAGES:
        return 0
    return _VISIBILITIES.get(op.attribute("sym_visibility", str, "public"), 2)


def is_private(op: Op) -> bool:
    return _visibility(op) == 0


def is_less_visible(op: Op, other: Op) -> bool:
    return _visibility(op) < _visibility(other)


def references(op: Op) -> list[SymbolRef]:
    """The symbols that its attributes name, or the types of an unknown op's results."""
    found = []
    types = () if traits_of(op.name) else (result.type for result in op.results)
    wholes = [x for x in (*op.attributes.values(), *types) if not isinstance(x, _PLAIN)]
    for part in parts(wholes) if wholes else ():
        if isinstance(part, SymbolRef):
            found.append(part)
        elif isinstance(part, DialectAttribute | OpaqueType):
            found += _named_in(part.body if isinstance(part, DialectAttribute) else part.text)
    return found


def _named_in(text: str) -> list[SymbolRef]:
    """Only its dialect can read `text`, so all that looks like a symbol counts."""
    paths = (found[1] for found in _IN_TEXT.finditer(text) if found[1]) if "@" in text else ()
    return [SymbolRef(tuple(name.strip('"') for name in _NAME.findall(path))) for path in paths]


def definitions(module: Op, prefix: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Op]]:
    """Every named op with its path. A module without a name adds nothing to the path."""
    for op in members(module):
        path = (*prefix, name_of(op)) if name_of(op) else prefix
        if op.has(Module):
            yield from definitions(op, path)
        elif name_of(op):
            yield path, op


class SymbolTable:
    def __init__(self, module: Op) -> None:
        self._parents: dict[Op, Op] = {}
        self._members: dict[tuple[Op, str], Op] = {}
        self._bodies: dict[str, list[Op]] = {}
        self._references: dict[Op, list[tuple[Op, SymbolRef]]] = {}
        self.paths = {op: path for path, op in definitions(module)}
        self.declarations: dict[tuple[str, ...], Op] = {}
        """The functions without a body, by path, and by the name that a linker sees."""
        pending = [module]
        while pending:
            parent = pending.pop()
            for op in members(parent):
                self._parents[op] = parent
                self._members[parent, name_of(op)] = op
                if op.has(Module):
                    pending.append(op)
                elif is_definition(op) and not is_private(op):
                    self._bodies.setdefault(name_of(op), []).append(op)
                elif is_declaration(op):
                    self.declarations[self.paths[op]] = op
                    self.declarations.setdefault((name_of(op),), op)

    def symbol_users(self) -> list[Op]:
        """The members of the module and of those nested in it, other than modules."""
        return [op for op in self._parents if not op.has(Module)]

    def named(self, reference: SymbolRef, user: Op) -> Op | None:
        """The op that `reference` names inside `user`, which is a member of a module."""
        found = self._parents.get(user)
        for name in reference.path:
            found = None if found is None else self._members.get((found, name))
        return found

    def resolve(self, reference: SymbolRef, user: Op) -> Op | None:
        """As `named`, for a call.

        A declaration stands for the one public function of its name in another module, as a
        linker would have it.
        """
        found = self.named(reference, user)
        if found is not None and is_declaration(found):
            linked = self._bodies.get(name_of(found), [])
            if len(linked) == 1 and linked[0].attributes.get("function_type") == (
                found.attributes.get("function_type")
            ):
                return linked[0]
        return found

    def callee(self, call: Op, user: Op) -> Op | None:
        """The function that `call` runs. None if it is no call, or names no function."""
        trait = call.trait(Call)
        if trait is None or trait.callee not in call.attributes:
            return None
        found = self.resolve(call.attribute(trait.callee, SymbolRef), user)
        return found if found and found.has(FunctionLike) else None

    def references_in(self, user: Op) -> list[tuple[Op, SymbolRef]]:
        """Each op in `user` that names a symbol, with that name."""
        if user not in self._references:
            ops = (op for op in user.walk() if op.attributes or not traits_of(op.name))
            self._references[user] = [(op, each) for op in ops for each in references(op)]
        return self._references[user]

    def uses(self, user: Op) -> Iterator[tuple[Op, Op]]:
        """As `references_in`, with what each name resolves to. A module stands for all in it."""
        for op, reference in self.references_in(user):
            if named := self.resolve(reference, user):
                yield op, named
                if named.has(Module):
                    yield from ((op, member) for _, member in definitions(named))

    def reachable(self, function: Op) -> list[Op]:
        """`function` and every function that it may call, directly or not."""
        found = {function: None}
        pending = [function]
        while pending:
            for _, callee in self.uses(pending.pop()):
                if callee.has(FunctionLike) and callee not in found:
                    found[callee] = None
                    pending.append(callee)
        return list(found)


@lru_cache(maxsize=4)
def symbol_table(module: Op) -> SymbolTable:
    return SymbolTable(module)
