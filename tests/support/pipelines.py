"""A compiler that is mlir-opt with passes that edit text, and programs for whole pipelines."""

import subprocess
import sys

from support.needs import need_tool

PROGRAM = """#shift = affine_map<(d0) -> (d0 + 1)>
memref.global "private" constant @table : memref<2xi32> = dense<[3, 5]>
func.func @lookup(%i: index) -> i32 {
  %table = memref.get_global @table : memref<2xi32>
  %j = affine.apply #shift(%i)
  %v = memref.load %table[%j] : memref<2xi32>
  return %v : i32
}
func.func @f(%a: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %x = arith.addi %a, %b : i32
  %y = arith.addi %a, %b : i32
  %z = arith.addi %y, %zero : i32
  %r = call @difference(%x, %a) : (i32, i32) -> i32
  %s = arith.xori %r, %z : i32
  return %s : i32
}
func.func private @difference(%a: i32, %b: i32) -> i32 {
  %r = arith.subi %a, %b : i32
  return %r : i32
}
"""
OVERFLOWING = """func.func @chain(%x: i8) -> i8 {
  %c = arith.constant 100 : i8
  %a = arith.addi %x, %c overflow<nsw> : i8
  %b = arith.addi %a, %c overflow<nsw> : i8
  return %b : i8
}
"""
"""LLVM 22's canonicalizer adds the constants, and keeps the flag."""

_MOCK = """#!{python} -IS
import subprocess, sys
words = sys.argv[1:]
if words[0] in ("--help", "--version"):
    sys.exit(subprocess.call([{real!r}, *words]))
text, log = open(words.pop()).read(), [w for w in words if w.startswith("--mlir")]
passes, done = [], []

def flush(text):
    if passes or not done:
        argv = [{real!r}, "--allow-unregistered-dialect", *log, *passes]
        ran = subprocess.run(argv, input=text, stdout=subprocess.PIPE, text=True)
        text = ran.stdout if ran.returncode == 0 else sys.exit(ran.returncode)
        done.extend(passes)
        passes.clear()
    return text

for word in words:
    name, _, edit = word[2:].partition("=")
    if name in ("swap", "swap-after-cse"):
        text = flush(text)
        text = text.replace(*edit.split(":")) if name == "swap" or "--cse" in done else text
        done.append(word)
        if log:
            header = f"// -----// IR Dump After Swap ({{name}}) //----- //"
            print(header, text, sep="\\n", file=sys.stderr)
    elif word not in log:
        passes.append(word)
print(flush(text), end="")
"""


def mock_compiler(path):
    """`--swap=OLD:NEW` edits the text. `--swap-after-cse` does so only in a run that had `cse`."""
    path.write_text(_MOCK.format(python=sys.executable, real=need_tool("mlir-opt-22")))
    path.chmod(0o755)
    return path


def log_of(source, *arguments, tool=None, with_output=False):
    argv = [tool or need_tool("mlir-opt-22"), *arguments, source]
    done = subprocess.run(argv, capture_output=True, text=True, timeout=60)
    return done.stderr + done.stdout * with_output
