"""Validates each step of lowering some models, and writes reports/models.md."""

import argparse
from collections import defaultdict
from pathlib import Path

from publish import machine, measured, table, write_report

from mlir_validator.outputs.markdown import code

Runs = dict[tuple[str, str], dict[str, tuple[str, float, float]]]


def section(pipeline: str, runs: Runs) -> str:
    models = {model: steps for (own, model), steps in runs.items() if own == pipeline}

    def cell(result: tuple[str, float, float] | None) -> str:
        return f"{result[0]}, {result[1]:.1f} s" if result else "unchanged"

    rows = [
        [code(name.partition("-")[2]), *(cell(steps.get(name)) for steps in models.values())]
        for name in sorted({name for steps in models.values() for name in steps})
    ]
    for title, column in ("all, in seconds", 1), ("all, in CPU seconds", 2):
        totals = (sum(float(x[column]) for x in steps.values()) for steps in models.values())
        rows.append([title, *(f"{total:.1f}" for total in totals)])
    return f"## {code(pipeline)}\n\n{table(('step', *map(code, models)), rows)}\n\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "steps", type=Path, help="has MODEL--PIPELINE-NN-STEP/{src,tgt}.mlir for each"
    )
    arguments = parser.parse_args()
    runs = defaultdict[tuple[str, str], dict[str, tuple[str, float, float]]](dict)
    for step in sorted(source.parent for source in arguments.steps.glob("*--*-*-*/src.mlir")):
        model, _, rest = step.name.partition("--")
        pipeline, _, name = rest.partition("-")
        report, wall, cpu = measured("pair", step / "src.mlir", step / "tgt.mlir")
        runs[pipeline, model][name] = report["verdict"], wall, cpu
    if not runs:
        parser.error(f"{arguments.steps} has no steps")
    write_report(
        "models.md",
        f"""# Models, pass by pass

`python benchmarks/model_steps.py STEPS` writes this page. `STEPS` has a folder for each pass that
changed a model. The `scalar` pipeline leads from StableHLO or TOSA to the `llvm` dialect. The
`tiled` one tiles, fuses and vectorizes; the steps that it shares with the other are counted there.
The compilers are mlir-opt 22, and iree-opt for StableHLO. Each step is one `mlir-validate pair`
with the default options, and its seconds include starting up and reading.

{"".join(section(pipeline, runs) for pipeline in dict.fromkeys(key[0] for key in runs))}{machine()}
""",
    )


if __name__ == "__main__":
    main()
