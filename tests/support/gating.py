"""Small corpora, a compiler that edits text, and a pool that starts no process."""

import json

from mlir_validator.cli.main import main

DOUBLE = """func.func @double(%x: i8) -> i8 {
  %two = arith.constant 2 : i8
  %r = arith.muli %x, %two : i8
  return %r : i8
}
"""
RIGHT = DOUBLE.replace("arith.muli %x, %two", "arith.addi %x, %x")
WRONG = DOUBLE.replace("arith.muli", "arith.addi")
MANIFEST = """format = 1

[[cross]]
kernels = ["kernels/**/*.mlir"]
transforms = ["transforms/*"]
"""
BEHAVIOURS = {
    "right": "sed 's/arith.muli %x, %two/arith.addi %x, %x/' \"$input\"",
    "wrong": "sed 's/arith.muli/arith.addi/' \"$input\"",
    "otherwise wrong": "sed 's/arith.muli/arith.subi/' \"$input\"",
    "idle": "sed 's/%r/%renamed/' \"$input\"",
    "exotic": 'sed \'s/arith.muli %x, %two : i8/"my.twice"(%x) : (i8) -> i8/\' "$input"',
    "garbled": "echo 'func.func @double('",
    "refusing": "echo 'no such pattern' >&2; exit 1",
    "crashing": "kill -SEGV $$",
}


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def small_corpus(root, kernels=("a", "b")):
    files = {f"kernels/{name}.mlir": DOUBLE for name in kernels}
    files["transforms/t.toml"] = 'tool = "my-opt"\narguments = ["--go"]\n'
    return write(root, files | {"corpus.toml": MANIFEST})


def compiler(path, behaviour, marked=None):
    """A script that acts as `behaviour`, or as `marked` on an input that says MARKED."""
    lines = [
        "#!/bin/sh",
        'for input; do :; done; [ -f "$input" ] || exit 0',
        'echo >> "$0.calls"',
        f'if grep -q MARKED "$input"; then {BEHAVIOURS[marked or behaviour]}',
        f"else {BEHAVIOURS[behaviour]}; fi\n",
    ]
    path.write_text("\n".join(lines))
    path.chmod(0o755)
    return path


def calls(path):
    log = path.with_name(f"{path.name}.calls")
    return len(log.read_text()) if log.exists() else 0


class InlinePool:
    """Spares each test the second that a worker takes to start."""

    jobs = 1

    def __init__(self, *limits):
        pass

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        pass

    def run(self, function, tasks, time_limit):
        return ((task, function(task)) for task in tasks)


class Command:
    """Runs `mlir-validate` in this process."""

    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, *words):
        code = main([str(word) for word in words])
        self.out, self.err = self._capsys.readouterr()
        assert "internal error" not in self.err
        return code

    def json(self, command, *words):
        code = self(command, "--json", *words)
        return code, json.loads(self.out)
