"""Running many lowered programs, each on its inputs, in one mlir-runner."""

import io
import re
import resource
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from soundness.calling import Arrays, Code, Interface, Packed, byte_count, invoker, stand_in

from mlir_encodings.ir import FunctionType, Op
from mlir_encodings.ir.symbols import name_of
from mlir_validator.workflows.triage.reproducer.lowering import IEEE_ONLY, library_of

RUNNER = "mlir-runner-22"
Outputs = Arrays | None
"""None if the run failed a check, crashed or hung."""

_END = re.compile(rb"<<end of a job>>.{4}", re.DOTALL)
_DECLARATION = re.compile(r"^ *llvm\.func @([\w$.]+)\(.*[^{\n]$", re.MULTILINE)
_SYMBOL = re.compile(r"@([\w$.]+)")
_MESSAGE = re.compile(
    r"^.*addressof @assert_msg.*\n.*\n.*@puts.*\n|^ *llvm.mlir.global .*@assert_msg.*\n",
    re.MULTILINE,
)
_HASTY = (
    "--O0", "--fast-isel", "--regalloc=fast", "--optimize-regalloc=false", "--disable-post-ra",
    "--enable-misched=false", "--disable-cgp", "--disable-symbolication",
)  # fmt: skip
"""Compiling costs far more than running does."""
_MEMORY = 4 << 30
_MOST_PROGRAMS = 300
SECONDS = 0.5
"""Of processor time, for a job."""


@dataclass(frozen=True)
class Job:
    """A lowered program is called on each input in turn, in one process."""

    program: str
    interface: Interface
    inputs: Sequence[Packed]
    filler: int = 0x45
    """Each byte of fresh memory."""


def _renamed(body: str, number: int, shared: Mapping[str, str]) -> str:
    """Gives a program's own symbols names that no other program has."""
    return _SYMBOL.sub(lambda use: f"@{shared.get(use[1]) or f'{use[1]}.{number}'}", body)


def _linked(programs: Sequence[tuple[str, Interface]], seconds: float) -> str:
    server = Path(__file__).with_name("server.mlir").read_text()
    declared = {found[1]: "" for found in _DECLARATION.finditer(server)}
    interfaces = {each: at for at, each in enumerate(dict.fromkeys(x for _, x in programs))}
    parts, code = [server], Code()
    for interface, at in interfaces.items():
        parts.append(invoker(f"invoke.{at}", interface.signature))
        parts += [stand_in(name, f"{name}.for{at}", type) for name, type in interface.callees]
    cases = ", ".join(f"{number}: ^case{number}" for number in range(len(programs)))
    code.lines.append(f"llvm.switch %number : i64, ^case0 [{cases}]")
    for number, (program, interface) in enumerate(programs):
        own = {found[1]: found[0] for found in _DECLARATION.finditer(program)}
        shared = {name: name for name in own} | {"malloc": "fresh"}
        shared |= {name: f"{name}.for{interfaces[interface]}" for name, _ in interface.callees}
        declared = {name: line for name, line in own.items() if shared[name] == name} | declared
        body = _DECLARATION.sub("", program.partition("\n")[2].rpartition("}")[0])
        parts.append(_renamed(_MESSAGE.sub("", body), number, shared))
        code.lines.append(f"^case{number}:")
        function = code.symbol(f"{interface.function}.{number}")
        call = f"llvm.call @invoke.{interfaces[interface]}({function}, %input, %size)"
        code.lines.append(f"{call} : (!llvm.ptr, !llvm.ptr, i64) -> ()")
        for name, type in interface.globals:
            code.write(code.symbol(f"{name}.{number}"), code.constant(byte_count(type)))
        code.lines.append("llvm.return")
    limit = f"dense<[0, 0, {int(seconds)}, {int(seconds % 1 * 10**6)}]> : tensor<4xi64>"
    parts.append(f"llvm.mlir.global internal constant @time_limit({limit}) : !llvm.array<4 x i64>")
    dispatch = code.function("@dispatch(%number: i64, %input: !llvm.ptr, %size: i64)")
    return "\n".join([*parts, *declared.values(), dispatch])


def _limit() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))


def _serve(jobs: Sequence[Job], seconds: float) -> list[list[Outputs]] | None:
    programs = list(dict.fromkeys((job.program, job.interface) for job in jobs))
    sizes = [max(len(each.data) for each in job.inputs) for job in jobs]
    with tempfile.NamedTemporaryFile("w") as module, tempfile.TemporaryFile() as stdin:
        module.write(_linked(programs, seconds))
        module.flush()
        for job, size in zip(jobs, sizes, strict=True):
            header = [programs.index((job.program, job.interface)), len(job.inputs), size]
            stdin.write(np.array([*header, job.filler], np.int64).tobytes())
            stdin.writelines(each.data.ljust(size, b"\0") for each in job.inputs)
        stdin.seek(0)
        command = [RUNNER, module.name, "-e", "serve", "--entry-point-result=void", *_HASTY]
        command += [f"--shared-libs={library_of(RUNNER)}"]
        with tempfile.TemporaryFile() as stdout:
            streams = {"stdin": stdin, "stdout": stdout, "stderr": subprocess.DEVNULL}
            done = subprocess.run([*command, *IEEE_ONLY], **streams, preexec_fn=_limit)
            stdout.seek(0)
            answers = _END.split(stdout.read())[:-1]
    if done.returncode or len(answers) != len(jobs):
        return None
    return list(map(_outputs, answers, (job.inputs for job in jobs), sizes))


def run(jobs: Sequence[Job], seconds: float = SECONDS) -> list[list[Outputs] | None]:
    """For each job, the outputs on each input, up to the first run that fails.

    None if LLVM will not compile its program, though MLIR's verifier passed it.
    """
    programs = list(dict.fromkeys(job.program for job in jobs))
    if len(programs) <= _MOST_PROGRAMS and (found := jobs and _serve(jobs, seconds)) is not None:
        return list(found)
    if len(programs) == 1:
        return [None] * len(jobs)
    early = set(programs[: len(programs) // 2])
    halves = [
        iter(run([x for x in jobs if (x.program in early) == is_early], seconds))
        for is_early in (False, True)
    ]
    return [next(halves[job.program in early]) for job in jobs]


def job_of(program: str, function: Op, inputs: Sequence[Arrays]) -> Job:
    """For a function that uses nothing outside itself."""
    interface = Interface(name_of(function), function.attribute("function_type", FunctionType))
    return Job(program, interface, [Packed(interface, arguments) for arguments in inputs])


def _outputs(answer: bytes, inputs: Sequence[Packed], size: int) -> list[Outputs]:
    stream, found = io.BytesIO(answer), []
    with suppress(ValueError, OverflowError, MemoryError):
        for each in inputs:
            found.append(each.outputs(stream, size))
    return found if len(found) == len(inputs) else [*found, None]


def differ(ours: Arrays, theirs: Outputs, rounding: bool = False) -> bool:
    """Bit for bit, with all NaNs alike. With `rounding`, floats need only be close."""

    def same(a: np.ndarray, b: np.ndarray) -> bool:
        if a.shape != b.shape or a.tobytes() == b.tobytes():
            return a.shape == b.shape
        if a.dtype.kind == "c":
            return same(a.real, b.real) and same(a.imag, b.imag)
        if a.dtype.kind != "f":
            return False
        with np.errstate(all="ignore"):
            equal = (a == b) & (np.signbit(a) == np.signbit(b))
            if rounding:
                equal |= np.abs(a - b) <= 1e-3 * (1 + np.minimum(np.abs(a), np.abs(b)))
        return bool((equal | (np.isnan(a) & np.isnan(b))).all())

    return theirs is None or not all(map(same, ours, theirs))
