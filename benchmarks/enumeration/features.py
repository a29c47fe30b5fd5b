"""The rules that the oracle can leave out. One *decides* a pair if the answer then changes."""

from enum import StrEnum


class Feature(StrEnum):
    ORDER = "visit order"
    TREES = "reduction trees"
    INSERTIONS = "unordered insertions"
    ONE_CHOICE = "one choice for all outputs"
    RACES = "races"
    POISON = "poison"
    FLAGS = "overflow flags"
    CALL_MEMORY = "calls read and write"
    KEEPING = "calls keep buffers"
    HALTING = "calls may not return"
    ATTRIBUTES = "attributes narrow calls"
    PUBLIC_GLOBALS = "public globals"
    PRIVATE_GLOBALS = "private globals"
    ACCESSORS = "private globals with accessors"
    OVERLAP = "overlap"
    NOALIAS = "`llvm.noalias`"
    NO_MAY_ALIAS = "`may_alias=False`"
    CONSTANT_MEMORY = "constant arguments"
    IDENTITY = "identity of returned memrefs"
    TRIP_COUNTS = "dynamic trip counts"


class Rules:
    """Remembers which rules were asked for: no other can have decided the answer."""

    def __init__(self, without: Feature | None = None) -> None:
        self.without = without
        self.consulted: set[Feature] = set()

    def __contains__(self, feature: Feature) -> bool:
        self.consulted.add(feature)
        return feature is not self.without
