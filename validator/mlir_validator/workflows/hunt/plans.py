"""Which transforms are tried on which kernels, for each kind of compiler."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath

from mlir_validator.compilers import Compiler
from mlir_validator.compilers.builtin import Builtin
from mlir_validator.compilers.xdsl_opt import XdslOpt
from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels import (
    loops,
    named,
    recurrences,
    relayout,
    scalars,
    stablehlo,
    stencils,
    structured,
    tosa,
    transfers,
)
from mlir_validator.workflows.hunt.kernels.writing import Kernel
from mlir_validator.workflows.hunt.steps import schedules
from mlir_validator.workflows.hunt.steps.step import (
    StepMaker,
    function_pass,
    function_passes,
    mlir_pass,
    patterns,
    plain_op,
    xdsl_pass,
)

KernelMaker = Callable[[Choices], Kernel]


@dataclass(frozen=True)
class Plan:
    kernel: KernelMaker
    step: StepMaker
    sequels: tuple[StepMaker, ...] = ()
    """Passes of which one may follow the step."""
    avoided: frozenset[str] = frozenset()
    """Traits that the compiler would mostly refuse."""

    @property
    def family(self) -> str:
        return self.kernel.__module__.rpartition(".")[2]


def _plans(
    kernel: KernelMaker,
    *steps: StepMaker,
    then: tuple[StepMaker, ...] = (),
    avoiding: tuple[str, ...] = (),
) -> list[Plan]:
    return [Plan(kernel, step, then, frozenset(avoiding)) for step in steps]


_CANONICALIZE = mlir_pass("canonicalize")
_BUFFERIZE = mlir_pass("one-shot-bufferize", "bufferize-function-boundaries")
_GENERALIZE = mlir_pass("linalg-generalize-named-ops")
_RANGES = (mlir_pass("int-range-optimizations"), mlir_pass("arith-unsigned-when-equivalent"))
_ODD_OPERANDS = (*structured.ODD_SUBSCRIPTS, "diagonal", "partly written result", "buffers")
_ON_TENSORS = (_CANONICALIZE, _BUFFERIZE, mlir_pass("fold-tensor-subset-ops"))

_MLIR = (
    *_plans(
        structured.structured,
        schedules.tile, schedules.tile_forall, schedules.split, schedules.pack, schedules.pad,
        schedules.vectorize, schedules.vectorize_function, schedules.interchange,
        mlir_pass("linalg-fold-unit-extent-dims"), _BUFFERIZE,
        then=_ON_TENSORS,
    ),
    *_plans(structured.elementwise, schedules.tile),
    *_plans(structured.elementwise, schedules.vectorize, schedules.pack, avoiding=_ODD_OPERANDS),
    *_plans(
        structured.reduction,
        schedules.tile_reduction, schedules.tile_reduction_forall, schedules.split_reduction,
        schedules.pack, schedules.pad, schedules.vectorize,
        avoiding=_ODD_OPERANDS,
    ),
    *_plans(
        structured.chain,
        schedules.fuse, mlir_pass("linalg-fuse-elementwise-ops"), _CANONICALIZE,
        mlir_pass("linalg-inline-scalar-operands"),
    ),
    *_plans(named.named, schedules.tile, schedules.vectorize_function, _GENERALIZE),
    *_plans(
        named.convolution_2d,
        plain_op("structured.decompose"), plain_op("structured.convert_conv2d_to_img2col", 2),
    ),
    *_plans(
        named.matmul,
        plain_op("structured.transpose_matmul"), schedules.split_reduction,
        mlir_pass("linalg-block-pack-matmul", "block-factors=2,2,2"),
    ),
    *_plans(
        named.lookalike, mlir_pass("linalg-specialize-generic-ops"), schedules.vectorize_function
    ),
    *_plans(
        relayout.relayout,
        *_ON_TENSORS, patterns("tensor.merge_consecutive_insert_extract_slice"),
        patterns("tensor.fold_into_pack_and_unpack"), patterns("tensor.bubble_up_extract_slice"),
    ),
    *_plans(relayout.pad, schedules.tile, schedules.vectorize, patterns("linalg.decompose_pad")),
    *_plans(relayout.pack, schedules.tile, schedules.lower_packing),
    *_plans(relayout.unpack, schedules.tile, schedules.lower_packing),
    *_plans(
        loops.counted,
        schedules.peel, schedules.unroll, mlir_pass("scf-for-loop-range-folding"),
        mlir_pass("scf-for-to-while"), mlir_pass("loop-invariant-code-motion"), _CANONICALIZE,
        *_RANGES,
    ),
    *_plans(loops.nested, plain_op("loop.coalesce")),
    *_plans(stencils.scf_nests, schedules.unroll_and_jam),
    *_plans(loops.while_loop, mlir_pass("test-scf-uplift-while-to-for"), _CANONICALIZE),
    *_plans(
        loops.affine_counted,
        mlir_pass("affine-loop-coalescing"), mlir_pass("affine-loop-normalize"), _CANONICALIZE,
        function_pass("affine-loop-unroll", "unroll-factor=2", "unroll-factor=3"),
        mlir_pass("affine-loop-invariant-code-motion"),
    ),
    *_plans(
        stencils.affine_nests,
        mlir_pass("affine-loop-tile", "tile-size=2", "tile-size=3"), mlir_pass("affine-scalrep"),
        function_pass("affine-loop-unroll-jam", "unroll-jam-factor=2"),
        mlir_pass("affine-parallelize"), mlir_pass("affine-loop-invariant-code-motion"),
        mlir_pass("affine-super-vectorize", "virtual-vector-size=2", "virtual-vector-size=4"),
    ),
    *_plans(
        recurrences.recurrence,
        mlir_pass("affine-loop-tile", "tile-size=4", "tile-size=3 separate"),
        mlir_pass("affine-loop-fusion", "", "maximal"), mlir_pass("affine-loop-coalescing"),
        mlir_pass("affine-super-vectorize", "virtual-vector-size=3"),
        mlir_pass("affine-parallelize"),
        mlir_pass("affine-data-copy-generate", "generate-dma=false fast-mem-space=0"),
        then=(mlir_pass("affine-scalrep"), mlir_pass("affine-loop-normalize"), _CANONICALIZE),
    ),
    *_plans(
        recurrences.recurrence,
        function_pass("affine-loop-unroll", "unroll-factor=2", "unroll-factor=3"),
        function_pass("affine-loop-unroll-jam", "unroll-jam-factor=2"),
    ),
    *_plans(recurrences.sweeps, schedules.permute),
    *_plans(recurrences.streams, schedules.pipeline),
    *_plans(stencils.affine_siblings, mlir_pass("affine-loop-fusion", "", "maximal")),
    *_plans(
        stencils.parallel_nests,
        mlir_pass("scf-parallel-loop-fusion"),
        mlir_pass(
            "scf-parallel-loop-tiling",
            "parallel-loop-tile-sizes=2,2", "parallel-loop-tile-sizes=2,3 no-min-max-bounds",
        ),
    ),
    *_plans(scalars.integers, _CANONICALIZE, _CANONICALIZE, mlir_pass("arith-expand"), *_RANGES),
    *_plans(scalars.floats, _CANONICALIZE),
    *_plans(scalars.affine_expressions, _CANONICALIZE, mlir_pass("lower-affine")),
    *_plans(
        transfers.transfers,
        *_ON_TENSORS, patterns("vector.transfer_permutation_patterns"),
        patterns("vector.cast_away_vector_leading_one_dim"),
    ),
    *_plans(
        tosa.chain,
        _CANONICALIZE, function_passes("tosa-to-linalg-named", "tosa-to-linalg"),
        function_passes("tosa-optional-decompositions"), function_passes("tosa-reduce-transposes"),
        function_passes("tosa-layerwise-constant-fold"),
    ),
)  # fmt: skip

_XDSL_FOLDS = (xdsl_pass("canonicalize"), xdsl_pass("constant-fold-interp"))
_XDSL = (
    *_plans(structured.structured, schedules.tile),
    *_plans(named.named, xdsl_pass("linalg-generalize-named-ops")),
    *_plans(
        loops.counted,
        xdsl_pass("licm"), xdsl_pass("scf-for-loop-range-folding"),
        xdsl_pass("scf-for-loop-unroll"), xdsl_pass("canonicalize"), xdsl_pass("convert-scf-to-cf"),
        avoiding=("unsigned loop",),
    ),
    *_plans(loops.nested, xdsl_pass("scf-for-loop-flatten"), avoiding=("unsigned loop",)),
    *_plans(stencils.scf_nests, xdsl_pass("loop-hoist-memref"), xdsl_pass("cse")),
    *_plans(scalars.integers, *_XDSL_FOLDS),
    *_plans(scalars.floats, *_XDSL_FOLDS),
    *_plans(scalars.affine_expressions, xdsl_pass("lower-affine"), avoiding=("variable operand",)),
)  # fmt: skip

_STABLEHLO = {
    "iree-opt": _plans(
        stablehlo.hlo_chain,
        mlir_pass("iree-stablehlo-input-transformation-pipeline"), _CANONICALIZE,
        function_passes("iree-stablehlo-canonicalize"),
        mlir_pass("iree-stablehlo-to-stablehlo-preprocessing"),
    ),
    "stablehlo-opt": _plans(
        stablehlo.hlo_chain,
        mlir_pass("stablehlo-legalize-to-linalg"), mlir_pass("stablehlo-aggressive-simplification"),
        mlir_pass("stablehlo-aggressive-folder"),
    ),
}  # fmt: skip


def plans_for(compiler: Compiler) -> tuple[Plan, ...]:
    """A tool that is neither xDSL nor named as one for StableHLO is taken to have MLIR's passes."""
    for name, plans in _STABLEHLO.items():
        if any(PurePath(word).name.startswith(name) for word in compiler.name.split()):
            return tuple(plans)
    if isinstance(compiler, Builtin):
        return (*_XDSL, *_plans(structured.reduction, schedules.tile_reduction))
    return _XDSL if isinstance(compiler, XdslOpt) else _MLIR
