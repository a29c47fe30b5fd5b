"""`dataclasses.dataclass`, except that a method is compiled when it is first used.

The standard decorator compiles six methods for a frozen class as its module is imported, and few
of them ever run. That would be a third of the time that the command takes on a small pair.
"""

import dataclasses
from collections.abc import Callable
from dataclasses import MISSING, FrozenInstanceError, fields
from functools import partial
from reprlib import recursive_repr
from typing import TYPE_CHECKING, Any

__all__ = ["dataclass"]

_Source = tuple[str, dict[str, object]]
"""A function's text, and the globals that it needs."""


class _Method:
    """Stands in a class until it is looked up, and then puts the real method in its place."""

    def __init__(self, owner: type, name: str, write: Callable[[Any], _Source]) -> None:
        self._owner, self._name, self._write = owner, name, write

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        text, scope = self._write(self._owner)
        exec(text, scope)
        method: Any = scope[self._name]
        method.__qualname__ = f"{self._owner.__qualname__}.{self._name}"
        setattr(self._owner, self._name, method)
        return method.__get__(instance, owner)


def _write_init(cls: Any) -> _Source:
    scope: dict[str, object] = {"__missing": MISSING, "__set": object.__setattr__}
    by_place, by_name, body = ["__self"], list[str](), []
    for field in fields(cls):
        name = parameter = value = field.name
        scope[f"__{name}_default"], scope[f"__{name}_factory"] = (
            field.default,
            field.default_factory,
        )
        if field.default_factory is not MISSING:
            parameter, value = f"{name}=__missing", f"__{name}_factory()"
            value += f" if {name} is __missing else {name}" * field.init
        elif field.default is not MISSING:
            parameter, value = (
                f"{name}=__{name}_default",
                name if field.init else f"__{name}_default",
            )
        elif not field.init:
            continue
        if field.init:
            (by_name if field.kw_only else by_place).append(parameter)
        is_frozen = cls.__dataclass_params__.frozen
        body.append(
            f"__set(__self, {name!r}, {value})" if is_frozen else f"__self.{name} = {value}"
        )
    body += ["__self.__post_init__()"] * hasattr(cls, "__post_init__")
    parameters = ", ".join([*by_place, *["*"] * bool(by_name), *by_name])
    return f"def __init__({parameters}): {'; '.join(body) or 'pass'}", scope


def _key(cls: Any, of: str) -> str:
    return f"({''.join(f'{of}.{field.name},' for field in fields(cls) if field.compare)})"


def _write_eq(cls: Any) -> _Source:
    same = f"{_key(cls, 'a')} == {_key(cls, 'b')}"
    return f"def __eq__(a, b): return {same} if a.__class__ is b.__class__ else NotImplemented", {}


def _write_hash(cls: Any) -> _Source:
    return f"def __hash__(a): return hash({_key(cls, 'a')})", {}


@recursive_repr()
def _repr(self: Any) -> str:
    parts = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(parts)})"


def _refuse_change(self: Any, name: str, *value: object) -> None:
    """A plain subclass may have attributes of its own."""
    if name in self.__dataclass_fields__ or "__dataclass_fields__" in vars(type(self)):
        raise FrozenInstanceError(f"cannot change field {name!r}")
    object.__setattr__(self, name, *value) if value else object.__delattr__(self, name)


def _restore_slots(self: object, state: tuple[object, dict[str, object]]) -> None:
    for name, value in state[1].items():
        object.__setattr__(self, name, value)


def _dataclass(cls: Any = None, /, **options: bool) -> Any:
    if cls is None:
        return partial(_dataclass, **options)
    own = set(vars(cls))
    is_usual = options.keys() <= {"eq", "frozen", "kw_only", "slots"}
    if not is_usual or own & {"__init__", "__eq__", "__hash__"}:
        return dataclasses.dataclass(cls, **options)
    eq, frozen = options.pop("eq", True), options.pop("frozen", False)
    cls.__doc__ = cls.__doc__ or cls.__name__  # Or it would be made from the signature.
    # Under a frozen class, the standard decorator insists on doing the freezing.
    freezes = frozen and dataclasses.is_dataclass(cls)
    cls = dataclasses.dataclass(cls, init=False, repr=False, eq=False, frozen=freezes, **options)
    settings = cls.__dataclass_params__
    settings.init, settings.repr, settings.eq, settings.frozen = True, True, eq, frozen
    cls.__init__ = _Method(cls, "__init__", _write_init)
    if "__repr__" not in own:
        cls.__repr__ = _repr
    if eq:
        cls.__eq__ = _Method(cls, "__eq__", _write_eq)
        cls.__hash__ = _Method(cls, "__hash__", _write_hash) if frozen else None
    if frozen and not freezes:
        cls.__setattr__ = cls.__delattr__ = _refuse_change
        if options.get("slots"):
            cls.__setstate__ = _restore_slots
    return cls


if TYPE_CHECKING:
    from dataclasses import dataclass
else:
    dataclass = _dataclass
