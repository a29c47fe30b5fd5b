"""Each class is made twice, and must behave as the standard library's does."""

import copy
import dataclasses
import inspect
import itertools
from dataclasses import field

import pytest

from mlir_encodings import lazy_dataclasses

FLAGS = ("frozen", "eq", "slots", "kw_only")


def observed(decorate, decorate_derived, options):
    @decorate(**options)
    class Base:
        self: int
        text: str = "a"
        items: tuple = field(default_factory=tuple)
        ignored: int = field(default=0, compare=False, repr=False)
        named: int = field(default=5, kw_only=True)
        derived: int = field(init=False)
        made: tuple = field(default_factory=lambda: (1,), init=False)
        fixed: int = field(default=7, init=False)

        def __post_init__(self):
            object.__setattr__(self, "derived", self.self + 1)

    @decorate_derived(**options)
    class Derived(Base):
        more: int = 0

    one = Base(self=1, items=(2,))
    for attempt in (
        lambda: (repr(one), repr(Derived(self=3, more=4)), Base.__match_args__),
        lambda: [(p.name, p.kind) for p in inspect.signature(Base).parameters.values()],
        lambda: [one == Base(self=n, items=(2,), ignored=9) for n in (1, 2)],
        lambda: (one == 1, Base(self=1) == Derived(self=1)),
        lambda: hash(one) == hash((1, "a", (2,), 5, 2, (1,), 7)),
        lambda: repr(Base(1, "b")),
        lambda: Base(),
        lambda: dataclasses.asdict(dataclasses.replace(one, text="c")),
        lambda: repr(copy.deepcopy([one, Derived(self=2, more=3)])),
        lambda: [Derived(self=1, more=n) == Derived(self=1) for n in (0, 1)],
        lambda: options["slots"] or setattr(type("Plain", (Base,), {})(self=1), "extra", 1),
        lambda: setattr(one, "text", "d"),
        lambda: delattr(one, "text"),
    ):
        try:
            yield attempt()
        except (TypeError, AttributeError) as error:
            yield type(error)


@pytest.mark.parametrize("values", [*itertools.product((False, True), repeat=len(FLAGS))])
def test_it_behaves_as_the_standard_one(values):
    options = dict(zip(FLAGS, values, strict=True))
    lazy, standard = lazy_dataclasses.dataclass, dataclasses.dataclass
    expected = list(observed(standard, standard, options))
    for pair in (lazy, lazy), (lazy, standard), (standard, lazy):
        assert list(observed(*pair, options)) == expected
