"""A right pair, a wrong one and an undecided one, quick to validate."""

import json


def function(body):
    return f"func.func @f(%x: i8) -> i8 {{\n  {body}\n  return %y : i8\n}}\n"


SOURCE = function("%y = arith.addi %x, %x : i8")
RIGHT = function("%two = arith.constant 2 : i8\n  %y = arith.muli %x, %two : i8")
WRONG = function("%y = arith.addi %x, %x overflow<nsw> : i8")
UNSUPPORTED = function('%y = "acme.double"(%x) : (i8) -> i8')


def write_corpus(folder, **targets):
    """A case for each of `targets`, with SOURCE as its source."""
    for name, target in targets.items():
        (folder / name).mkdir(parents=True)
        files = {"src.mlir": SOURCE, "tgt.mlir": target, "case.json": json.dumps({})}
        for file, content in files.items():
            (folder / name / file).write_text(content)
    return folder
