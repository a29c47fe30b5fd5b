"""Regenerates reports/overflow/: triage's report for each of the four overflow kernels."""

import sys
from importlib.resources import files

from publish import REPORTS

from mlir_validator.checking.options import Options
from mlir_validator.compilers import Transform, find_compiler
from mlir_validator.syntax import Text
from mlir_validator.workflows.triage.folder import write_folder
from mlir_validator.workflows.triage.investigation import triage

# mlir-opt 22 refuses to tile a reduction that subtracts.
TOOLS = {
    "addi-nsw": "mlir-opt-22",
    "muli-nsw": "mlir-opt-22",
    "subi-nsw": "builtin",
    "subi-nuw": "builtin",
}
BUDGET = 120.0


def main() -> None:
    for name, tool in TOOLS.items():
        kernel = files("mlir_validator.cli").joinpath("kernels", f"{name}.mlir")
        text = Text(kernel.name, kernel.read_text("utf-8"))
        finding = triage(text, find_compiler(tool), Transform(), Options(), BUDGET)
        if finding is None:
            sys.exit(f"{name}: no counterexample was found")
        confirmation = write_folder(finding, REPORTS / "overflow" / name)
        print(f"{name}: {confirmation.status}: {confirmation.why}")


if __name__ == "__main__":
    main()
