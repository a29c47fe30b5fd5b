"""One chunk: run the tool on it, and validate what comes out."""

from dataclasses import dataclass, replace

from mlir_encodings.errors import InvalidInput, LocatedError, Unsupported
from mlir_validator.checking.options import Options
from mlir_validator.compilers import Compiler, CompilerFailure, Transform
from mlir_validator.compilers.external import INTERPRETER
from mlir_validator.compilers.xdsl_opt import XdslOpt
from mlir_validator.pipelines.steps import Step, most_functions, read_all
from mlir_validator.syntax import Program, Text
from mlir_validator.syntax.dialects.transform import only_schedule, without_schedule
from mlir_validator.system.failures import failed
from mlir_validator.verdicts.report import Report
from mlir_validator.workflows.lit.results import ChunkResult
from mlir_validator.workflows.lit.skips import Skip, Why

_PRINT_GENERIC = Transform(("--allow-unregistered-dialect", "--print-op-generic"))


@dataclass(frozen=True, eq=False)
class Chunk:
    place: ChunkResult
    text: Text
    expects_diagnostics: bool

    @property
    def steps(self) -> int:
        """No fewer than the compilations and functions, each of which has its own timeout."""
        return len(self.place.stages) + most_functions(self.text.content) + 1


def check_chunk(compiler: Compiler, options: Options, chunk: Chunk) -> ChunkResult:
    try:
        return replace(chunk.place, report=_report(compiler, options, chunk))
    except Skip as skip:
        return chunk.place.skipping(skip)
    except LocatedError as error:
        what = error.what if isinstance(error, Unsupported) else None
        return replace(chunk.place, report=failed(error), unsupported=what)


def _report(compiler: Compiler, options: Options, chunk: Chunk) -> Report:
    from mlir_validator.workflows.lit.comparable import comparable

    try:
        output = _compiled(compiler, chunk, options.timeout)
    except CompilerFailure as failure:
        # Only the tests of a tool built on MLIR mark the chunks that are to be rejected.
        if chunk.expects_diagnostics and failure.kind == "refused" and not compiler.reader:
            raise Skip(Why.EXPECTS_FAILURE, "the tool rejects it, as the RUN line allows") from None
        raise
    source, target = read_all([chunk.text, output], compiler.reader)
    if isinstance(compiler, XdslOpt):
        source = _retried(compiler, source, chunk.text, options.timeout)
        target = _retried(compiler, target, output, options.timeout)
    if isinstance(source, InvalidInput):
        raise Skip(Why.UNREADABLE, f"the tool takes it, but MLIR does not: {source}")
    pair = comparable(*Step(source, target).programs(), options.function)
    return Step(*pair).validate(options)


def _retried(
    compiler: Compiler, outcome: Program | LocatedError, text: Text, timeout: float
) -> Program | LocatedError:
    """xDSL's custom forms are not all MLIR's, so what cannot be read is tried in generic form."""
    if isinstance(outcome, Program):
        return outcome
    try:
        generic = compiler.compile(text, _PRINT_GENERIC, timeout)
    except CompilerFailure:
        return outcome
    return read_all([Text(f"{text.name} (in generic form)", generic.content)])[0]


def _compiled(compiler: Compiler, chunk: Chunk, timeout: float) -> Text:
    """A compiler runs any schedule that it finds and drops it, so each stage gets it or not."""
    name, content = chunk.text.name, chunk.text.content
    text = Text(name, without_schedule(content, keep_lines=True))
    for number, stage in enumerate(chunk.place.stages):
        if INTERPRETER in " ".join(stage):
            text = Text(text.name, text.content + only_schedule(content)) if number else chunk.text
        text = compiler.compile(text, Transform(stage), timeout)
    return Text(f"{name} (transformed)", text.content)
