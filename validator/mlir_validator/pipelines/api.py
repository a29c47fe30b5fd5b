"""Validating two programs from their text."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlir_encodings.errors import LocatedError
from mlir_validator.checking.options import Options
from mlir_validator.pipelines.whole_files import validate_texts
from mlir_validator.syntax import Text, load_text, text_of_xdsl_module
from mlir_validator.syntax.texts import as_plain_lines
from mlir_validator.system.failures import failed
from mlir_validator.verdicts.report import Report

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp


def validate(
    source: str | os.PathLike[str] | ModuleOp,
    target: str | os.PathLike[str] | ModuleOp,
    **options: Any,
) -> Report:
    """Does `target` refine `source`? Each is MLIR text, the path of a file, or an xDSL module.

    The options are `timeout`, `memory_limit`, `function`, `order`, `strict_float`, `floats`,
    `ulps`, `may_alias`, `require_proof`, `equivalent`, `method`, `explain`, `cross_check`,
    `emit_smt`, `scratch`, `iab_unit` and `subgroup_size`, as on the command line.
    A bad option raises `TypeError` or `ValueError`. A bad program gives the verdict `error`.
    """
    settings = Options(**options)
    try:
        texts = text_of(source, "<source>"), text_of(target, "<target>")
    except (LocatedError, MemoryError) as error:
        return failed(error)
    return validate_texts(*texts, settings)


def text_of(program: str | os.PathLike[str] | ModuleOp, name: str) -> Text:
    if isinstance(program, str):
        # Any program with a function in it has a brace, and few paths do.
        is_text = not program or "\n" in program or ("{" in program and not os.path.isfile(program))
        if is_text:
            return Text(name, as_plain_lines(program))
    if isinstance(program, str | os.PathLike):
        return load_text(Path(program))
    from xdsl.dialects.builtin import ModuleOp

    if not isinstance(program, ModuleOp):
        raise TypeError(f"expected MLIR text, a path or an xDSL module, not {type(program)}")
    return text_of_xdsl_module(program, name)
