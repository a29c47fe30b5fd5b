"""Lowering many programs to the LLVM dialect in one mlir-opt, with run-time verification."""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

OPTIMISER = "mlir-opt-22"
GENERIC = ("--mlir-print-op-generic", "--mlir-print-local-scope")
_MARKER = "// -----"
_PIPELINE = (
    "--lower-vector-mask", "--generate-runtime-verification=verbose-level=0",
    "--convert-elementwise-to-linalg", "--empty-tensor-to-alloc-tensor",
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
    " copy-before-write function-boundary-type-conversion=identity-layout-map",
    "--convert-bufferization-to-memref", "--convert-linalg-to-loops", "--scf-forall-to-for",
    "--lower-vector-multi-reduction", "--convert-vector-to-scf", "--expand-strided-metadata",
    "--affine-expand-index-ops", "--lower-affine", "--convert-vector-to-llvm", "--arith-expand",
    "--cse", "--convert-math-to-funcs", "--convert-scf-to-cf", "--convert-math-to-llvm",
    "--convert-math-to-libm", "--convert-to-llvm", "--reconcile-unrealized-casts", "--symbol-dce",
)  # fmt: skip
_EXTREMA = re.compile(r"m(?:ax|in)(?:imumf|_signed)|linalg\.\w*m(?:ax|in)")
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
    if any("linalg.pack" in text or "linalg.unpack" in text for text in texts):
        schedule = Path(__file__).with_name("lower_packs.mlir")
        library = f"--transform-preload-library=transform-library-paths={schedule}"
        unpacked = optimise(texts, [library, "--transform-interpreter"])
        texts = [new or old for new, old in zip(unpacked, texts, strict=True)]
    # Bufferizing a call with copy-before-write crashes mlir-opt 22.
    passes_tensors = any("tensor<" in text and re.search(r"\bcall\b", text) for text in texts)
    inlining = ["--inline=default-pipeline=", "--symbol-dce"] * passes_tensors
    lowered = dict.fromkeys(texts)
    for has_extrema in (False, True):
        # Expanded, `maximumf` takes whichever zero comes second, which is not its meaning.
        passes = [each for each in _PIPELINE if not (has_extrema and each == "--arith-expand")]
        own = [text for text in lowered if bool(_EXTREMA.search(text)) == has_extrema]
        lowered.update(zip(own, optimise(own, [*inlining, *passes]), strict=True))
    return [None if not text or _FOREIGN.search(text) else text for text in map(lowered.get, texts)]
