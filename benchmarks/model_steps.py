"""Validates each step of lowering some models, and writes reports/models.md."""

import argparse
import statistics
from collections import defaultdict
from pathlib import Path

from publish import machine, measured, table, write_report

from mlir_validator.outputs.markdown import code


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", type=Path, help="has MODEL--STEP/src.mlir and tgt.mlir for each")
    parser.add_argument("--skip", action="append", default=[], help="how a step's name ends")
    arguments = parser.parse_args()
    models, others = defaultdict[str, list[tuple[str, float]]](list), []
    for step in sorted(source.parent for source in arguments.steps.glob("*--*/src.mlir")):
        if not step.name.endswith(tuple(arguments.skip)):
            report, _, cpu = measured("pair", step / "src.mlir", step / "tgt.mlir")
            models[step.name.partition("--")[0]].append((report["verdict"], cpu))
            others += [(code(step.name), report["verdict"])] * (report["verdict"] != "proved")
    if not models:
        parser.error(f"{arguments.steps} has no steps")
    rows = [
        (
            code(name),
            len(steps),
            sum(verdict == "proved" for verdict, _ in steps),
            *(f"{pick([cpu for _, cpu in steps]):.1f}" for pick in (statistics.median, max)),
        )
        for name, steps in models.items()
    ]
    skipped = "".join(f" --skip {ending}" for ending in arguments.skip)
    write_report(
        "models.md",
        f"""# Models, pass by pass

`python benchmarks/model_steps.py STEPS{skipped}` writes this page.
`STEPS` has a folder for each pass of mlir-opt 22 that changed a model on its way from `linalg` to
loops: once in a scalar pipeline, and once tiled, fused and vectorized. Each is one
`mlir-validate pair` with the default options. The CPU seconds include starting up and reading.

{table(("model", "steps", "proved", "median CPU s", "most CPU s"), rows)}

{table(("step", "verdict"), others) if others else "Every step is proved."}

{machine()}
""",
    )


if __name__ == "__main__":
    main()
