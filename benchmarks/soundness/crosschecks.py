"""Checks that need no judge: the validator must agree with itself, and with a second solver."""

import random
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from mlir_validator.checking.options import Options
from mlir_validator.pipelines.validation import validate_programs
from mlir_validator.syntax import Program
from mlir_validator.verdicts.report import FunctionReport

QUERIES, SOLVER_SECONDS = 3, 1


def check(source: Program, target: Program, options: Options) -> FunctionReport:
    [report] = validate_programs(source, target, options).functions
    return report


def renamed(text: str) -> str:
    return re.sub(r"%([\w$.-]+)", lambda name: f"%r{name[1][::-1]}", text)


def second_opinions(
    source: Program, target: Program, options: Options, chance: random.Random
) -> list[tuple[str, str]]:
    """Z3's answer and cvc5's, for a few of the queries that Z3 decided."""
    with tempfile.TemporaryDirectory() as folder:
        check(source, target, replace(options, emit_smt=folder))
        scripts = [path.read_text() for path in sorted(Path(folder).iterdir())]
    decided = [(s, found[1]) for s in scripts if (found := re.search(r":status (sat|unsat)", s))]
    sample = chance.sample(decided, min(len(decided), QUERIES))
    return [(status, ask_cvc5(script)) for script, status in sample]


def ask_cvc5(script: str) -> str:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(1000 * SOLVER_SECONDS))
    solver.setOption("fp-exp", "true")
    parser = cvc5.InputParser(solver)
    unlabelled = re.sub(r"\(set-info :status \w+\)", "", script)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, unlabelled, "query")
    try:
        while not (command := parser.nextCommand()).isNull():
            answer = command.invoke(solver, parser.getSymbolManager())
            if command.getCommandName() == "check-sat":
                return answer.split()[0]
    except RuntimeError as error:
        return f"error: {error}"
    return "error: no check-sat"
