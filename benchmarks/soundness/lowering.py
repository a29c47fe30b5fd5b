"""Lowering many programs to the LLVM dialect in one mlir-opt, with run-time verification."""

import re
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from soundness.on_cpu import on_cpu

from mlir_encodings.errors import LocatedError
from mlir_validator.syntax import Text, read_programs
from mlir_validator.syntax.printer import print_op
from mlir_validator.syntax.tools import front_ends
from mlir_validator.workflows.triage.reproducer.lowering import (
    RUNTIME_CHECKS,
    SCHEDULE,
    WITHOUT_A_PASS,
    lowering,
)
from support.tosa import TO_LINALG

OPTIMISER = "mlir-opt-22"
GENERIC = ("--mlir-print-op-generic", "--mlir-print-local-scope")
FROM_STABLEHLO = ("--inline", "--iree-stablehlo-input-transformation-pipeline")
_MARKER = "// -----"
_ON_FUNCTIONS = ("lower-vector-mask", "lower-vector-multi-reduction")
_FOREIGN = re.compile(r'^\s*(?:%\S+ = )?"?(?!llvm\.)[a-z_]+\.[a-z_]', re.MULTILINE)
_STABLEHLO = re.compile(r"\b(stablehlo|chlo)\.")
_BEYOND_THE_CPU = re.compile(r'"gpu\.|"vector\.vscale|vector<[\dx]*\[')
_INNER_MODULE = re.compile(r"^  module .*?^  }$", re.MULTILINE | re.DOTALL)
_TOGETHER = 8
"""So many programs share a context, which costs more to set up than most do to lower."""
_MOST_CHUNKS = 128
"""A crash costs all of them."""


def optimise(texts: Sequence[str], flags: Sequence[str]) -> list[str | None]:
    """What mlir-opt, or a tool that knows StableHLO, makes of each text, or None where it fails."""
    found = {}
    for is_foreign in (False, True):
        own = [x for x in dict.fromkeys(texts) if bool(_STABLEHLO.search(x)) == is_foreign]
        tool = next(front_ends(), None) if own and is_foreign else OPTIMISER
        for at in range(0, len(own) if tool else 0, _MOST_CHUNKS):
            batch = own[at : at + _MOST_CHUNKS]
            found |= zip(batch, _optimise(tool, batch, flags), strict=True)
    return list(map(found.get, texts))


def _optimise(tool: str, texts: Sequence[str], flags: Sequence[str]) -> list[str | None]:
    command = [tool, "--split-input-file", "--mlir-disable-threading", *flags]
    command += ["--disable-symbolication", "--mlir-print-op-on-diagnostic=false"]
    batch = f"\n{_MARKER}\n".join(texts)
    try:
        done = subprocess.run(command, input=batch, capture_output=True, text=True, timeout=60)
        outputs = done.stdout.split(_MARKER) if done.returncode in (0, 1) else []
    except (subprocess.TimeoutExpired, UnicodeDecodeError):
        outputs = []
    if len(outputs) == len(texts):
        return [output.strip() or None for output in outputs]
    if len(texts) == 1:
        return [None]
    half = len(texts) // 2
    return _optimise(tool, texts[:half], flags) + _optimise(tool, texts[half:], flags)


def _pipeline(flags: Sequence[str]) -> str:
    """The flag that runs these passes on each module inside the outermost."""
    passes = []
    for name, _, options in (flag.removeprefix("--").partition("=") for flag in flags):
        passes.append(f"func.func({name})" if name in _ON_FUNCTIONS else f"{name}{{{options}}}")
    return f"--pass-pipeline=builtin.module(builtin.module({','.join(passes)}))"


def _nested(texts: Sequence[str], flags: Sequence[str], together: int) -> list[str | None]:
    groups = [texts[at : at + together] for at in range(0, len(texts), together)]
    chunks = ["\n".join(["module {", *group, "}"]) for group in groups]
    outputs = optimise(
        chunks, [_pipeline(flags), "--mlir-print-local-scope", "--verify-each=false"]
    )
    found = {}
    for group, output in zip(groups, outputs, strict=True):
        if len(modules := _INNER_MODULE.findall(output or "")) == len(group):
            found |= zip(group, modules, strict=True)
    if together > 1 and (failed := [text for text in texts if text not in found]):
        found |= zip(failed, _nested(failed, flags, 1), strict=True)
    return list(map(found.get, texts))


def _where(texts: Sequence[str], is_needed, flags: Sequence[str]) -> list[str]:
    """Each text, after `flags` if it needs them. It is empty if they fail."""
    own = [text for text in texts if is_needed(text)]
    found = dict(zip(own, optimise(own, [*flags, *GENERIC]), strict=True))
    return [found.get(text, text) or "" for text in texts]


def _on_cpu(texts: Sequence[str]) -> list[str]:
    own, found = [text for text in texts if _BEYOND_THE_CPU.search(text)], {}
    for text, program in zip(own, read_programs([Text("", text) for text in own]), strict=True):
        found[text] = ""
        with suppress(AttributeError, LookupError, LocatedError):
            found[text] = print_op(on_cpu(program.module))
    return [found.get(text, text) for text in texts]


def lower(texts: Sequence[str], checked: bool = True) -> list[str | None]:
    """Each is one module in generic form, without aliases, or is made so."""
    library = f"--transform-preload-library=transform-library-paths={SCHEDULE}"
    texts = _where(texts, lambda text: text and not text.startswith('"builtin.module"'), [])
    texts = _where(_on_cpu(texts), _STABLEHLO.search, FROM_STABLEHLO)
    texts = _where(texts, lambda text: '"tosa.' in text, [TO_LINALG])
    texts = _where(
        texts, re.compile("|".join(WITHOUT_A_PASS)).search, [library, "--transform-interpreter"]
    )
    by_flags = defaultdict(list)
    for text in dict.fromkeys(filter(None, texts)):
        # Bufferizing a call with copy-before-write crashes mlir-opt 22.
        passes_tensors = "tensor<" in text and re.search(r'"func\.call".*tensor<', text)
        flags = ["--inline=default-pipeline=", "--symbol-dce"] * bool(passes_tensors)
        # Run-time verification cannot put its checks inside a vector.mask.
        flags += ["--lower-vector-mask"] * (checked and '"vector.mask"' in text)
        flags += [f"{RUNTIME_CHECKS}=verbose-level=0"] * checked
        # Passes that fold run only where they must: masked transfers of tensors fold wrongly.
        idle = () if '"tensor.empty"' in text else ("--empty-tensor-to-alloc-tensor",)
        flags += [flag for flag in lowering("copy-before-write") if flag not in idle]
        by_flags[*(flags if '"func.func"' in text else ()), "--symbol-dce"].append(text)
    found = {}
    for flags, own in by_flags.items():
        found |= zip(own, _nested(own, flags, _TOGETHER), strict=True)
    return [None if not text or _FOREIGN.search(text) else text for text in map(found.get, texts)]
