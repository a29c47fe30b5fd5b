"""Whether trying every input is worth the import of NumPy."""

from mlir_encodings.ir import FloatType
from mlir_encodings.terms.choices import inputs_of
from mlir_encodings.terms.rewriting import outer_folds
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.prover.goals import Mismatch
from mlir_validator.checking.prover.prove import Prover
from mlir_validator.checking.symbolic.definitions import Unfolding

WIDEST = 32
_MOST_OPS = 5000


def may_be_of_one_float(problem: Problem, prover: Prover, mismatch: Mismatch) -> bool:
    """Whether the element that has no proof rests on just one array, of small floats."""
    if problem.semantics.as_reals or mismatch.output is None or outer_folds(mismatch.focus):
        return False
    if len(problem.source.ops) > _MOST_OPS:
        return False
    whole = Unfolding(prover.source.machine.definitions)
    read = {x for term in mismatch.focus for x in inputs_of(term) if x.kind == "array"}
    types = [leaf.data[1] for leaf in {leaf for array in read for leaf in whole.leaves(array)}]
    return len(types) == 1 and isinstance(types[0], FloatType) and types[0].width <= WIDEST
