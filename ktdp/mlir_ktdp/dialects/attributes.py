"""KTDP's tile type and memory spaces."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from xdsl.dialects.builtin import ArrayAttr, IndexType, IntAttr, NoneAttr, StringAttr
from xdsl.ir import Attribute, ParametrizedAttribute, TypeAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException


def require(condition: object, message: str) -> None:
    if not condition:
        raise VerifyException(message)


@irdl_attr_definition
class AccessTileType(ParametrizedAttribute, TypeAttribute):
    """An array of memory locations."""

    name = "ktdp.access_tile"

    shape: ArrayAttr[IntAttr]

    def __init__(self, shape: Iterable[int]) -> None:
        super().__init__(ArrayAttr(IntAttr(extent) for extent in shape))

    def get_shape(self) -> tuple[int, ...]:
        return tuple(extent.data for extent in self.shape)

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            start = parser.pos
            shape, element = parser.parse_ranked_shape()
            if element != IndexType():
                parser.raise_error(f"tile element type must be 'index', not '{element}'", start)
        return cls(shape).parameters

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_dimension_list(self.get_shape())
            printer.print_string("xindex" if self.shape.data else "index")


class MemorySpace(ParametrizedAttribute):
    """What both spellings of a memory space share: a kind, and for local kinds maybe a core."""

    KINDS: ClassVar[tuple[str, ...]]
    LOCAL_KINDS: ClassVar[tuple[str, ...]]
    CORE_KEYWORD: ClassVar[str]

    @property
    def is_local(self) -> bool:
        return any(self.parameters[0] == StringAttr(kind) for kind in self.LOCAL_KINDS)

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            start = parser.pos
            kind = parser.parse_identifier()
            if kind not in cls.KINDS:
                parser.raise_error(f"expected one of {', '.join(cls.KINDS)}, not {kind}", start)
            if not parser.parse_optional_punctuation(","):
                return StringAttr(kind), NoneAttr()
            parser.parse_keyword(cls.CORE_KEYWORD)
            parser.parse_punctuation("=")
            core = parser.parse_integer(allow_boolean=False)
            if kind not in cls.LOCAL_KINDS:
                kinds = " or ".join(cls.LOCAL_KINDS)
                parser.raise_error(f"core affinity is only valid for {kinds} memory spaces", start)
            if core < 0:
                parser.raise_error(f"{cls.CORE_KEYWORD} must be non-negative", start)
        return StringAttr(kind), IntAttr(core)

    def print_parameters(self, printer: Printer) -> None:
        kind, core = self.parameters
        assert isinstance(kind, StringAttr)
        affinity = f", {self.CORE_KEYWORD} = {core.data}" if isinstance(core, IntAttr) else ""
        printer.print_string(f"<{kind.data}{affinity}>")


@irdl_attr_definition
class MemorySpaceAttr(MemorySpace):
    name = "ktdp.memory_space"
    KINDS: ClassVar = ("global", "ct_local")
    LOCAL_KINDS: ClassVar = ("ct_local",)
    CORE_KEYWORD: ClassVar = "ct_id"

    kind: StringAttr
    core: IntAttr | NoneAttr


@irdl_attr_definition
class SpyreMemorySpaceAttr(MemorySpace):
    """The older spelling: HBM is global, LX is ct_local."""

    name = "ktdp.spyre_memory_space"
    KINDS: ClassVar = ("HBM", "LX", "L0", "unspecified")
    LOCAL_KINDS: ClassVar = ("LX", "L0")
    CORE_KEYWORD: ClassVar = "core"

    kind: StringAttr
    core: IntAttr | NoneAttr


GLOBAL = MemorySpaceAttr(StringAttr("global"), NoneAttr())
