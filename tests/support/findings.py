"""Small wrong pairs, and what triage makes of them."""

from mlir_validator.checking.options import Options
from mlir_validator.syntax import Text
from mlir_validator.workflows.triage.finding import Finding
from mlir_validator.workflows.triage.investigation import investigate_pair

PATIENT = 600
"""A budget that no test depends on."""


def function(signature, *body, name="f"):
    return f"func.func @{name}{signature} {{\n" + "".join(f"  {line}\n" for line in body) + "}\n"


def finding_of(source, target, **options):
    texts = Text("source.mlir", source), Text("wrong.mlir", target)
    found = investigate_pair(*texts, Options(**options), PATIENT)
    assert isinstance(found, Finding), found
    return found


def tiled_copy(destination="%carried", offset="%i", name="f"):
    """Copies a 2x4 tensor in tiles of 2x2. It is right as it stands."""
    whole, tile = "tensor<2x4xi8>", "tensor<2x2xi8>"
    return function(
        f"(%x: {whole}, %out: {whole}) -> {whole}",
        *(f"%c{n} = arith.constant {n} : index" for n in (0, 2, 4)),
        f"%r = scf.for %i = %c0 to %c4 step %c2 iter_args(%carried = %out) -> ({whole}) {{",
        f"  %t = tensor.extract_slice %x[0, {offset}] [2, 2] [1, 1] : {whole} to {tile}",
        f"  %u = tensor.insert_slice %t into {destination}[0, %i] [2, 2] [1, 1]"
        f" : {tile} into {whole}",
        f"  scf.yield %u : {whole}",
        "}",
        f"return %r : {whole}",
        name=name,
    )
