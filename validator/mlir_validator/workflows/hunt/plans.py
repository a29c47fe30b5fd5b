"""Which transforms are tried on which kernels, for each kind of compiler."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath

from mlir_validator.compilers import Compiler
from mlir_validator.compilers.builtin import Builtin
from mlir_validator.compilers.xdsl_opt import XdslOpt
from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels import (
    lanes,
    loops,
    named,
    numbers,
    recurrences,
    relayout,
    scalars,
    stablehlo,
    stages,
    stencils,
    structured,
    tosa,
    transfers,
    views,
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

_EXPAND = mlir_pass("arith-expand", "include-bf16 include-f4e2m1")
_TO_LLVM = mlir_pass("convert-to-llvm")
_VECTOR_TO_LLVM = mlir_pass("convert-vector-to-llvm")
_VECTOR_TO_SCF = mlir_pass("convert-vector-to-scf", "", "full-unroll")
_UNIT_DIMS = (
    patterns("vector.cast_away_vector_leading_one_dim"),
    patterns("vector.drop_unit_dims_with_shape_cast"),
)
_FOLDS_AND_EXPANSIONS = (
    *_plans(numbers.bytes_and_bits, _CANONICALIZE, mlir_pass("math-expand-ops")),
    *_plans(numbers.wide_integers, mlir_pass("test-arith-emulate-wide-int",
                                             "widest-int-supported=8 function-prefix=kernel")),
    *_plans(
        numbers.bounded_integers,
        *_RANGES, *_RANGES[:1], mlir_pass("arith-int-range-narrowing", "int-bitwidths-supported=8"),
    ),
    *_plans(numbers.indices, _CANONICALIZE, *_RANGES[:1]),
    *_plans(
        numbers.real_numbers,
        _CANONICALIZE, _EXPAND, mlir_pass("math-expand-ops"),
        mlir_pass("arith-emulate-unsupported-floats", "source-types=f16 target-type=f32"),
    ),
    *_plans(numbers.complex_numbers, _CANONICALIZE, mlir_pass("convert-complex-to-standard")),
    *_plans(
        numbers.digits,
        _CANONICALIZE, mlir_pass("affine-expand-index-ops"),
        function_passes("affine-simplify-min-max"),
        mlir_pass("affine-expand-index-ops-as-affine"), *_RANGES[:1],
    ),
    *_plans(
        lanes.lanes,
        _CANONICALIZE, _CANONICALIZE, *_UNIT_DIMS, patterns("vector.sink_ops"),
        patterns("vector.lower_scan"), patterns("vector.lower_shape_cast"),
        mlir_pass("test-vector-linearize"), mlir_pass("test-vector-unrolling-patterns"),
    ),
    *_plans(
        lanes.combined_lanes,
        _CANONICALIZE, *_UNIT_DIMS[:1], patterns("vector.reduction_to_contract"),
        mlir_pass("test-vector-unrolling-patterns"),
        mlir_pass("lower-vector-multi-reduction", "", "lowering-strategy=inner-reduction"),
        patterns("vector.lower_contraction", *(
            f'lowering_strategy = "{each}"' for each in ("dot", "outerproduct", "parallelarith")
        )),
    ),
    *_plans(
        views.views,
        _CANONICALIZE, mlir_pass("fold-memref-alias-ops"), mlir_pass("expand-strided-metadata"),
        mlir_pass("flatten-memref"), mlir_pass("test-compose-subview"), _VECTOR_TO_SCF,
        mlir_pass("test-vector-transfer-flatten-patterns"),
        patterns("vector.rank_reducing_subview_patterns"),
        patterns("vector.drop_inner_most_unit_dims_from_xfer_ops"),
        patterns("memref.extract_address_computations"),
    ),
    *_plans(stages.staged_copies, mlir_pass("affine-pipeline-data-transfer")),
    *_plans(structured.elementwise, mlir_pass("test-linalg-decompose-ops")),
)  # fmt: skip

_LOWERINGS = (
    *_plans(numbers.bytes_and_bits, _TO_LLVM),
    *_plans(numbers.real_numbers, _TO_LLVM),
    *_plans(numbers.indices, mlir_pass("convert-index-to-llvm")),
    *_plans(numbers.complex_numbers, mlir_pass("convert-complex-to-llvm")),
    *_plans(numbers.llvm_integers, _CANONICALIZE, mlir_pass("mem2reg"), mlir_pass("sroa")),
    *_plans(lanes.lanes, _VECTOR_TO_LLVM),
    *_plans(views.views, mlir_pass("finalize-memref-to-llvm"), _VECTOR_TO_LLVM),
    *_plans(loops.counted, mlir_pass("convert-scf-to-cf"), then=(_TO_LLVM,)),
    *_plans(
        stencils.affine_nests,
        function_pass("convert-affine-for-to-gpu", "gpu-block-dims=1 gpu-thread-dims=0"),
    ),
    *_plans(
        stencils.parallel_nests,
        function_passes("gpu-map-parallel-loops", "convert-parallel-loops-to-gpu"),
    ),
    *_plans(
        stages.exchanges,
        _CANONICALIZE, mlir_pass("gpu-eliminate-barriers"), mlir_pass("gpu-kernel-outlining"),
    ),
    *_plans(structured.elementwise, schedules.vectorize_scalably, avoiding=_ODD_OPERANDS),
    *_plans(structured.reduction, schedules.vectorize_scalably, avoiding=_ODD_OPERANDS),
    *_plans(
        lanes.scalable_lanes,
        _CANONICALIZE, *_UNIT_DIMS, _VECTOR_TO_SCF, mlir_pass("test-eliminate-vector-masks"),
    ),
)  # fmt: skip

_XDSL_FOLDS = (xdsl_pass("canonicalize"), xdsl_pass("constant-fold-interp"))
_NOT_IN_XDSL = ("index_castui", "arith.remf", "arith.truncf")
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
    *_plans(numbers.bytes_and_bits, *_XDSL_FOLDS, avoiding=_NOT_IN_XDSL),
    *_plans(numbers.real_numbers, *_XDSL_FOLDS, avoiding=_NOT_IN_XDSL),
)  # fmt: skip

_STABLEHLO = {
    "iree-opt": [
        *_plans(
            stablehlo.hlo_chain,
            mlir_pass("iree-stablehlo-input-transformation-pipeline"), _CANONICALIZE,
            function_passes("iree-stablehlo-canonicalize"),
            mlir_pass("iree-stablehlo-to-stablehlo-preprocessing"),
        ),
        *_plans(numbers.bounded_integers, mlir_pass("iree-util-optimize-int-arithmetic")),
        *_plans(structured.chain, function_passes("iree-dispatch-creation-elementwise-op-fusion")),
        *_plans(structured.structured, function_passes("iree-global-opt-raise-special-ops")),
        *_plans(transfers.transfers, function_passes("iree-codegen-optimize-vector-transfer")),
        *_plans(
            loops.counted,
            function_passes("iree-codegen-remove-single-iteration-loop"),
            function_passes("iree-codegen-normalize-loop-bounds"),
        ),
        *_plans(
            stages.statements,
            function_pass(
                "iree-codegen-fission-transfer-ops-in-control-flow", "fission-multi-trip"
            ),
        ),
    ],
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
    return _XDSL if isinstance(compiler, XdslOpt) else (*_MLIR, *_FOLDS_AND_EXPANSIONS, *_LOWERINGS)
