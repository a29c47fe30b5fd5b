"""Checks that need no judge: the validator must agree with itself, and with a second solver."""

import random
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from mlir_validator.options import Options
from mlir_validator.reading import Program, Text, read_program
from mlir_validator.report import FunctionReport
from mlir_validator.validation import validate_programs
from soundness.lowering import optimise

_QUERIES, _SOLVER_MILLISECONDS = 3, 1000


def check(source: Program, target: Program, options: Options) -> FunctionReport:
    [report] = validate_programs(source, target, options).functions
    return report


def by_each_engine(source: Program, target: Program, options: Options) -> dict[str, str]:
    methods = ("prove", "bounded", "run")
    return {name: check(source, target, replace(options, method=name)).verdict for name in methods}


def against_itself(program: Program, options: Options, method: str) -> str:
    return check(program, program, replace(options, method=method)).verdict


def respelled(source: Program, target: Program, options: Options) -> str | None:
    """The verdict with every value renamed, and the target, which was generic, in custom form.

    None if the custom form says something else, as it does when a named op's body was changed.
    """
    [custom] = optimise([target.text.content], [])
    generic = optimise([target.text.content, custom or ""], ["--mlir-print-op-generic"])
    if custom is None or generic[0] != generic[1]:
        return None
    texts = (re.sub(r"%([\w$.-]+)", _backwards, text) for text in (source.text.content, custom))
    return check(*(read_program(Text("renamed.mlir", text)) for text in texts), options).verdict


def _backwards(name: re.Match[str]) -> str:
    return f"%r{name[1][::-1]}"


def second_opinions(
    source: Program, target: Program, options: Options, chance: random.Random
) -> list[tuple[str, str]]:
    """Z3's answer and cvc5's, for a few of the queries that Z3 decided."""
    with tempfile.TemporaryDirectory() as folder:
        check(source, target, replace(options, emit_smt=folder))
        scripts = [path.read_text() for path in sorted(Path(folder).iterdir())]
    decided = [(s, found[1]) for s in scripts if (found := re.search(r":status (sat|unsat)", s))]
    sample = chance.sample(decided, min(len(decided), _QUERIES))
    return [(status, ask_cvc5(script)) for script, status in sample]


def ask_cvc5(script: str) -> str:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(_SOLVER_MILLISECONDS))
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
