"""Running the command as a user would, and small programs to run it on."""

import json
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO

from mlir_validator.cli.main import main

COMMAND = [sys.executable, "-m", "mlir_validator"]


def function(arguments, results, *body, name="f"):
    lines = "".join(f"  {line}\n" for line in body)
    return f"func.func @{name}({arguments}) -> ({results}) {{\n{lines}}}\n"


PLAIN = function("%x: i8", "i8", "%y = arith.addi %x, %x : i8", "return %y : i8")
FLAGGED = PLAIN.replace("%x, %x", "%x, %x overflow<nsw>")


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        def refuse(word):
            raise AssertionError(f"{word} is not JSON")

        return json.loads(self.out, parse_constant=refuse)


def cli(*words):
    with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
        code = main([str(word) for word in words])
    return Outcome(code, out.getvalue(), err.getvalue())


def cli_process(*words, **settings):
    argv = [*COMMAND, *map(str, words)]
    done = subprocess.run(argv, capture_output=True, text=True, timeout=120, **settings)
    return Outcome(done.returncode, done.stdout, done.stderr)


def written(folder, source, target):
    paths = folder / "src.mlir", folder / "tgt.mlir"
    for path, text in zip(paths, (source, target), strict=True):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return paths
