"""From paths to chunks, and from chunks to results."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.checking.options import Options
from mlir_validator.compilers import Compiler
from mlir_validator.compilers.interface import CHUNK_MARKER
from mlir_validator.syntax import Text, load_text, split_chunks
from mlir_validator.system.workers import WorkerFailure, Workers
from mlir_validator.verdicts.report import Report, Verdict
from mlir_validator.workflows.lit.checking import Chunk, check_chunk
from mlir_validator.workflows.lit.configuration import substitutions_for
from mlir_validator.workflows.lit.guards import check_schedules
from mlir_validator.workflows.lit.plans import Plan, Settings, plans_of
from mlir_validator.workflows.lit.results import ChunkResult
from mlir_validator.workflows.lit.skips import Skip, Why

_NOT_TESTS = {"Inputs", "Output"}
_CODE = re.compile(r"^[ \t]*(?!//)\S", re.MULTILINE)
_EXPECTED_ERROR = re.compile(r"expected-error\b")
_START_SECONDS = 60.0


def find_tests(paths: Sequence[str]) -> list[Path]:
    """Each file that is named, and the `.mlir` files under each folder."""
    tests: list[Path] = []
    for path in paths:
        if not os.path.exists(path):
            raise InvalidInput("no such file or folder", Location(path))
        found = [Path(path)] if os.path.isfile(path) else sorted(_tests_under(path))
        if not found:
            raise InvalidInput("there is no .mlir file here", Location(path))
        tests += found
    return list({os.path.abspath(test): test for test in tests}.values())


def _tests_under(top: str) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if name not in _NOT_TESTS and name[0] != "."]
        files = (Path(folder, name) for name in names if name.endswith(".mlir"))
        yield from filter(os.path.isfile, files)


def chunks_of(tests: Sequence[Path], settings: Settings) -> Iterator[Chunk | ChunkResult]:
    """The chunks to check, and the results of whatever is skipped, in the suite's order."""
    configured = cache(substitutions_for)
    for test in tests:
        named = configured(test.absolute().parent).after(settings.substitutions)
        place = ChunkResult(test=str(test))
        try:
            content = _load(test).content
            plans = list(plans_of(test, content, replace(settings, substitutions=named)))
        except Skip as skip:
            yield place.skipping(skip)
            continue
        for line, plan in plans:
            if isinstance(plan, Skip):
                yield replace(place, run_line=line).skipping(plan)
            else:
                yield from _chunks(plan, replace(place, run_line=line), settings)


def _chunks(plan: Plan, place: ChunkResult, settings: Settings) -> Iterator[Chunk | ChunkResult]:
    is_test = plan.source == Path(os.path.abspath(place.test))
    try:
        text = _load(Path(place.test) if is_test else plan.source)
    except Skip as skip:
        yield place.skipping(skip)
        return
    place = replace(place, source=text.name, stages=plan.stages)
    parts = _split(text, plan.marker) if plan.marker else [text]
    coded = [(part, match) for part in parts if (match := _CODE.search(part.content))]
    if not coded:
        yield place.skipping(Skip(Why.NO_CODE, "the input has only comments"))
    for part, code in coded:
        here = replace(place, line=part.content.count("\n", 0, code.end()) + 1)
        try:
            if plan.expects_diagnostics and _EXPECTED_ERROR.search(part.content):
                raise Skip(Why.EXPECTS_FAILURE, "it expects an error")
            check_schedules(part.content, settings.allowed)
            yield Chunk(here, part, plan.expects_diagnostics)
        except Skip as skip:
            yield here.skipping(skip)


def _split(text: Text, marker: str) -> list[Text]:
    if marker == CHUNK_MARKER:
        return split_chunks(text)
    lines = text.content.split("\n")
    own = {marker.strip(): CHUNK_MARKER, CHUNK_MARKER: ""}
    return split_chunks(Text(text.name, "\n".join(own.get(each.strip(), each) for each in lines)))


def _load(path: Path) -> Text:
    try:
        return load_text(path)
    except InvalidInput as error:
        raise Skip(Why.UNREADABLE, error.message) from None


def checked(
    items: Sequence[Chunk | ChunkResult], compiler: Compiler, options: Options, jobs: int | None
) -> Iterator[ChunkResult]:
    """The result of each item, in the items' order, as soon as it and all before it are known."""
    chunks = [item for item in items if isinstance(item, Chunk)]
    steps = max((chunk.steps for chunk in chunks), default=1) * (1 + options.equivalent)
    seconds = _START_SECONDS + steps * options.timeout
    done: dict[Chunk, ChunkResult] = {}
    with Workers(jobs, options.memory_limit << 20) as workers:
        finishing = workers.run(partial(check_chunk, compiler, options), chunks, seconds)
        for item in items:
            while isinstance(item, Chunk) and item not in done:
                chunk, result = next(finishing)
                if isinstance(result, WorkerFailure):
                    lost = Report(verdict=Verdict.UNKNOWN, reason=result.message)
                    result = replace(chunk.place, report=lost)
                done[chunk] = result
            yield done.pop(item) if isinstance(item, Chunk) else item
