"""From the dialects that we model to a run under mlir-runner."""

import platform
import shutil
from dataclasses import dataclass
from pathlib import Path

from mlir_validator.system.processes import find_mlir_opts

LIBRARY = "libmlir_c_runner_utils"
RUNTIME_CHECKS = "--generate-runtime-verification"
WITHOUT_A_PASS = ("linalg.pack", "linalg.unpack", "linalg.softmax")
FRONT_ENDS = ("tosa.", "stablehlo.", "chlo.")
"""The ops whose lowering is what a finding about them puts in doubt."""
SCHEDULE = Path(__file__).with_name("lowering.mlir")
"""It lowers the ops `WITHOUT_A_PASS`."""
_VECTORS = "--convert-vector-to-llvm=force-32bit-vector-indices=false"


def lowering(*bufferization_options: str) -> tuple[str, ...]:
    """The flags with which mlir-opt lowers to the LLVM dialect."""
    bufferize = (
        "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops",
        "function-boundary-type-conversion=identity-layout-map",
    )
    # No --arith-expand: its `maximumf` takes whichever zero comes second. Masks are lowered
    # after bufferization, which would take a masked write for one of the whole tensor. The
    # default lowering of contractions takes only sums.
    return (
        "--convert-elementwise-to-linalg", "--empty-tensor-to-alloc-tensor",
        " ".join((*bufferize, *bufferization_options)),
        "--convert-bufferization-to-memref", "--convert-linalg-to-loops", "--scf-forall-to-for",
        "--lower-vector-mask", "--lower-vector-multi-reduction", "--convert-vector-to-scf",
        "--memref-expand", "--expand-strided-metadata", "--affine-expand-index-ops",
        "--lower-affine", "--convert-complex-to-standard", "--convert-math-to-funcs",
        _VECTORS, f"{_VECTORS} vector-contract-lowering=outerproduct",
        "--convert-scf-to-cf", "--convert-math-to-llvm",
        "--convert-math-to-libm", "--convert-to-llvm", "--reconcile-unrealized-casts",
    )  # fmt: skip


@dataclass(frozen=True)
class Toolchain:
    optimiser: str = "mlir-opt"
    runner: str = "mlir-runner"
    library: Path | None = None


IEEE_ONLY = ("--mattr=-avx512bf16,-avxneconvert",) if platform.machine() == "x86_64" else ()
"""For the runner. These instructions flush subnormals when they convert to `bf16`."""


def library_of(runner: str) -> Path | None:
    """What a program needs to print, from the runner's own release."""
    path = shutil.which(runner)
    return (
        min(Path(path).resolve().parents[1].glob(f"lib/{LIBRARY}.*"), default=None)
        if path
        else None
    )


def find_toolchain() -> Toolchain | None:
    """The first mlir-opt on PATH that has an mlir-runner, and its library, of the same release."""
    for name in (Path(optimiser).name for optimiser in find_mlir_opts()):
        if library := library_of(runner := name.replace("-opt", "-runner")):
            return Toolchain(name, runner, library)
    return None
