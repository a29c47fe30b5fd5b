"""Lowering many programs to the LLVM dialect in one mlir-opt, with run-time verification."""

import re
import subprocess
from collections.abc import Sequence

from mlir_validator.workflows.triage.reproducer.lowering import (
    RUNTIME_CHECKS,
    SCHEDULE,
    WITHOUT_A_PASS,
    lowering,
)

OPTIMISER = "mlir-opt-22"
GENERIC = ("--mlir-print-op-generic", "--mlir-print-local-scope")
_MARKER = "// -----"
# Run-time verification cannot put its checks inside a vector.mask.
_PIPELINE = (
    "--lower-vector-mask", f"{RUNTIME_CHECKS}=verbose-level=0", *lowering("copy-before-write"),
    "--symbol-dce",
)  # fmt: skip
_FOREIGN = re.compile(r'^\s*(?:%\S+ = )?"?(?!llvm\.)[a-z_]+\.[a-z_]', re.MULTILINE)


def optimise(texts: Sequence[str], flags: Sequence[str]) -> list[str | None]:
    """What mlir-opt makes of each text, or None where it fails."""
    if not texts:
        return []
    command = [OPTIMISER, "--split-input-file", "--mlir-disable-threading", *flags]
    command += ["--disable-symbolication", "--mlir-print-op-on-diagnostic=false"]
    batch = f"\n{_MARKER}\n".join(texts)
    try:
        done = subprocess.run(command, input=batch, capture_output=True, text=True, timeout=30)
        outputs = done.stdout.split(_MARKER) if done.returncode in (0, 1) else []
    except subprocess.TimeoutExpired:
        outputs = []
    if len(outputs) == len(texts):
        return [output.strip() or None for output in outputs]
    if len(texts) == 1:
        return [None]
    half = len(texts) // 2
    return optimise(texts[:half], flags) + optimise(texts[half:], flags)


def lower(texts: Sequence[str]) -> list[str | None]:
    if any(name in text for name in WITHOUT_A_PASS for text in texts):
        library = f"--transform-preload-library=transform-library-paths={SCHEDULE}"
        unpacked = optimise(texts, [library, "--transform-interpreter"])
        texts = [new or old for new, old in zip(unpacked, texts, strict=True)]
    # Bufferizing a call with copy-before-write crashes mlir-opt 22.
    passes_tensors = any("tensor<" in text and re.search(r"\bcall\b", text) for text in texts)
    inlining = ["--inline=default-pipeline=", "--symbol-dce"] * passes_tensors
    distinct = list(dict.fromkeys(texts))
    lowered = dict(zip(distinct, optimise(distinct, [*inlining, *_PIPELINE]), strict=True))
    return [None if not text or _FOREIGN.search(text) else text for text in map(lowered.get, texts)]
