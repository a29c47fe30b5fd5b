"""Running many lowered programs, each on its inputs, in one mlir-runner."""

import io
import re
import resource
import subprocess
import tempfile
from collections.abc import Container, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from soundness.calling import Arrays, Packed, invoker

from mlir_encodings.ir import FunctionType
from mlir_validator.workflows.triage.reproducer.lowering import IEEE_ONLY, library_of

RUNNER = "mlir-runner-22"
Outputs = Arrays | None
"""None if the run failed a check, crashed or hung."""
Job = tuple[str, Sequence[Arrays]]
"""A lowered program, and its inputs."""

_END = re.compile(rb"<<end of a job>>.{4}", re.DOTALL)
_DECLARATION = re.compile(r"^  llvm\.func @(\w+)\(.*[^{\n]$", re.MULTILINE)
_MEMORY = 4 << 30
_SECONDS = 0.5
"""Of processor time, for a job."""


class RunnerFailure(Exception):
    pass


def _numbered(body: str, number: int, shared: Container[str]) -> str:
    """Gives a program's own symbols names that no other program has."""
    return re.sub(r"@([\w$.]+)", lambda use: use[0] + f".{number}" * (use[1] not in shared), body)


def _linked(programs: Sequence[str], function: str, signature: FunctionType, seconds: float) -> str:
    declarations, bodies, table = {}, [], ["%p = llvm.mlir.zero : !llvm.ptr"]
    for number, program in enumerate(programs):
        declarations |= {found[1]: found[0] for found in _DECLARATION.finditer(program)}
        body = _DECLARATION.sub("", program.partition("\n")[2].rpartition("}")[0])
        body = _numbered(body, number, declarations)
        bodies.append(body.replace("@malloc(", "@fresh("))
        before, chosen = f"%p{number - 1}" if number else "%p", f"%p{number}"
        table += [
            f"%f{number} = llvm.mlir.addressof @{function}.{number} : !llvm.ptr",
            f"%n{number} = llvm.mlir.constant({number} : i64) : i64",
            f'%is{number} = llvm.icmp "eq" %number, %n{number} : i64',
            f"{chosen} = llvm.select %is{number}, %f{number}, {before} : i1, !llvm.ptr",
        ]
    table = ["llvm.func @program(%number: i64) -> !llvm.ptr {", *table]
    table.append(f"llvm.return {chosen} : !llvm.ptr\n}}")
    server = Path(__file__).with_name("server.mlir").read_text()
    limit = f"dense<[0, 0, {int(seconds)}, {int(seconds % 1 * 10**6)}]> : tensor<4xi64>"
    server += f"llvm.mlir.global internal constant @time_limit({limit}) : !llvm.array<4 x i64>"
    return "\n".join([server, *declarations.values(), *bodies, *table, invoker(signature)])


def _limit() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))


def _serve(
    programs: Sequence[str],
    function: str,
    signature: FunctionType,
    requests: bytes,
    count: int,
    seconds: float = _SECONDS,
) -> list[bytes]:
    """The answers to the `count` jobs in `requests`."""
    with tempfile.NamedTemporaryFile("w") as module, tempfile.TemporaryFile() as stdin:
        module.write(_linked(programs, function, signature, seconds))
        module.flush()
        stdin.write(requests)
        stdin.seek(0)
        command = [RUNNER, module.name, "-e", "serve", "--entry-point-result=void", "--O0"]
        command += [
            f"--shared-libs={library_of(RUNNER)}",
            "--disable-symbolication",
            "--fast-isel",
            *IEEE_ONLY,
        ]
        done = subprocess.run(
            command, stdin=stdin, capture_output=True, timeout=300, preexec_fn=_limit
        )
    answers = _END.split(done.stdout)[:-1]
    if done.returncode or len(answers) != count:
        raise RunnerFailure(f"{RUNNER} failed: {done.stderr[:500].decode(errors='replace')}")
    return answers


def run(
    jobs: Sequence[Job], function: str, signature: FunctionType, seconds: float = _SECONDS
) -> list[list[Outputs]]:
    """For each job, the outputs on each input, up to the first run that fails."""
    programs = list(dict.fromkeys(program for program, _ in jobs))
    inputs = {id(arguments): arguments for _, own in jobs for arguments in own}
    packed = {key: Packed(signature, arguments) for key, arguments in inputs.items()}
    requests, distinct = [], {}
    for program, own in jobs:
        packs = [packed[id(arguments)] for arguments in own]
        size = max(len(each.data) for each in packs)
        header = np.array([programs.index(program), len(packs), size], np.int64).tobytes()
        requests.append(header + b"".join(each.data.ljust(size, b"\0") for each in packs))
        distinct[requests[-1]] = packs, size
    answers = _serve(programs, function, signature, b"".join(distinct), len(distinct), seconds)
    outputs = {
        request: _outputs(answer, *distinct[request])
        for request, answer in zip(distinct, answers, strict=True)
    }
    return [outputs[request] for request in requests]


def refused(programs: Sequence[str], function: str, signature: FunctionType) -> list[str]:
    """Those that LLVM will not compile, though MLIR's verifier passed them."""
    with suppress(RunnerFailure):
        _serve(programs, function, signature, b"", 0)
        return []
    if len(programs) == 1:
        return list(programs)
    halves = programs[: len(programs) // 2], programs[len(programs) // 2 :]
    return [program for half in halves for program in refused(half, function, signature)]


def _outputs(answer: bytes, inputs: Sequence[Packed], size: int) -> list[Outputs]:
    stream, found = io.BytesIO(answer), []
    with suppress(ValueError, OverflowError, MemoryError):
        for each in inputs:
            found.append(each.outputs(stream, size))
    return found if len(found) == len(inputs) else [*found, None]


def differ(ours: Arrays, theirs: Outputs, rounding: bool = False) -> bool:
    """Bit for bit, with all NaNs alike. With `rounding`, floats need only be close."""

    def same(a: np.ndarray, b: np.ndarray) -> bool:
        if a.shape != b.shape or a.dtype.kind != "f":
            return np.array_equal(a, b)
        if rounding:
            return np.allclose(a, b, rtol=1e-3, atol=1e-3, equal_nan=True)
        equal = (a == b) & (np.signbit(a) == np.signbit(b))
        return bool((equal | (np.isnan(a) & np.isnan(b))).all())

    with np.errstate(all="ignore"):
        return theirs is None or not all(map(same, ours, theirs))
