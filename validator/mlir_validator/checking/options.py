"""The options that every validation takes."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, get_args

from mlir_encodings.lazy_dataclasses import dataclass

Order = Literal["any", "sequential"]
Floats = Literal["ieee", "real"]
Method = Literal["auto", "prove", "bounded", "run"]


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the user asks of a validation."""

    timeout: float = 30.0
    """Seconds for each function, all stages together."""
    memory_limit: int = 4096
    """MiB for the whole validation, beyond what the process held before it."""
    function: str | None = None
    order: Order = "any"
    strict_float: bool = False
    floats: Floats = "ieee"
    ulps: int | None = None
    may_alias: bool = True
    require_proof: bool = True
    equivalent: bool = False
    method: Method = "auto"
    explain: bool = False
    cross_check: bool = False
    emit_smt: str | Path | None = None
    scratch: tuple[tuple[int, int], ...] = ()
    iab_unit: int | None = None
    subgroup_size: int | None = None

    def __post_init__(self) -> None:
        if math.isnan(self.timeout) or self.timeout <= 0:
            raise ValueError("the timeout must be a positive number of seconds")
        if not self.memory_limit >= 1:
            raise ValueError("the memory limit must be a positive number of MiB")
        for name, allowed in (("order", Order), ("method", Method), ("floats", Floats)):
            if getattr(self, name) not in get_args(allowed):
                raise ValueError(f"{name} must be one of {', '.join(get_args(allowed))}")
        if self.ulps is not None and not (isinstance(self.ulps, int) and self.ulps >= 0):
            raise ValueError("ulps must be a whole number, 0 or more")
        if self.floats == "real" and (self.ulps is not None or self.strict_float):
            raise ValueError("--floats real has no rounding for --ulps or --strict-float to judge")
        object.__setattr__(self, "scratch", tuple((start, end) for start, end in self.scratch))
        if any(not 0 <= start <= end for start, end in self.scratch):
            raise ValueError("a scratch range must be START:END with 0 <= START <= END")
        if self.iab_unit is not None and self.iab_unit < 1:
            raise ValueError("the IAB unit must be positive")
        if self.subgroup_size not in (None, 1, 2, 4, 8, 16, 32, 64, 128):
            raise ValueError("the size of a subgroup must be a power of two, up to 128")
        if self.cross_check and find_spec("cvc5") is None:
            raise ValueError("--cross-check needs cvc5: pip install 'mlir-validator[cross-check]'")

    def into(self, folder: str) -> "Options":
        """The same, but `emit_smt` writes into that subfolder."""
        if self.emit_smt is None:
            return self
        return replace(self, emit_smt=Path(self.emit_smt, folder))

    def for_each(self, parts: Iterable[Iterable[str]], kind: str) -> list["Options"]:
        """Each part is some functions' names. Its files must not replace an earlier part's."""
        found, taken = [], set[str]()
        for number, names in enumerate(parts, 1):
            own = {file_stem(name).lower() for name in names} if self.emit_smt else set()
            own = {stem.removesuffix("-reverse").removesuffix("-rewrite") for stem in own}
            found.append(self if taken.isdisjoint(own) else self.into(f"{kind}-{number}"))
            taken |= own
        return found


def file_stem(text: str, length: int = 80) -> str:
    return re.sub(r"[^A-Za-z0-9_]+", "-", text[:length]).strip("-")
