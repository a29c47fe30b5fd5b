"""From paths to the chunks that lit would have the tool transform."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mlir_encodings.errors import InvalidInput, Location
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.syntax import Text, load_text, split_chunks
from mlir_validator.syntax.texts import first_line_of_code
from mlir_validator.workflows.lit.configuration import Configurations
from mlir_validator.workflows.lit.guards import check_schedules
from mlir_validator.workflows.lit.plans import Plan, Settings, plans_of
from mlir_validator.workflows.lit.results import ChunkResult
from mlir_validator.workflows.lit.skips import Skip, Why

_NOT_TESTS = {"Output", ".git", ".svn"}
_EXPECTED_ERROR = re.compile(
    r"expected-error(-re)? *(@([+-]\d+|above|below|unknown))? *\{\{.*\}\}\s*?$", re.MULTILINE
)


@dataclass(frozen=True, eq=False)
class Chunk:
    place: ChunkResult
    text: Text
    is_whole: bool
    expects_diagnostics: bool


def find_tests(paths: Sequence[str], configurations: Configurations) -> list[Path]:
    """Each file that is named, and the tests under each folder."""
    tests: list[Path] = []
    for path in paths:
        if not os.path.exists(path):
            raise InvalidInput("no such file or folder", Location(path))
        found = [Path(path)] if os.path.isfile(path) else sorted(_tests_under(path, configurations))
        if not found:
            suffixes = " or ".join(sorted(configurations.of(path).suffixes))
            raise InvalidInput(f"there is no {suffixes} file here", Location(path))
        tests += found
    return list({os.path.abspath(test): test for test in tests}.values())


def _tests_under(top: str, configurations: Configurations) -> Iterator[Path]:
    for folder, folders, names in os.walk(top, followlinks=True):
        config = configurations.of(folder)
        above = {
            os.path.realpath(each) for each in (Path(folder), *Path(folder).absolute().parents)
        }
        folders[:] = [
            name
            for name in folders
            if name not in _NOT_TESTS | config.excludes
            and (config.root or name[0] != ".")
            and os.path.realpath(Path(folder, name)) not in above
        ]
        names = [name for name in names if name[0] != "." and name not in config.excludes]
        files = (Path(folder, name) for name in names if name.endswith(config.suffixes))
        yield from filter(os.path.isfile, files)


def chunks_of(paths: Sequence[str], settings: Settings) -> Iterator[Chunk | ChunkResult]:
    """The chunks to check, and the results of whatever is skipped, in the suite's order."""
    configurations = Configurations(settings.features)
    for test in find_tests(paths, configurations):
        config, place = configurations.of(test.parent), ChunkResult(test=str(test))
        named = config.substitutions.after(settings.substitutions)
        own = replace(settings, substitutions=named, features=config.features)
        try:
            if config.unsupported:
                raise Skip(Why.REQUIRES, "its folder's configuration calls it unsupported")
            plans = list(plans_of(test, _load(test).content, own))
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
    parts = split_chunks(text, plan.marker) if plan.marker else [text]
    coded = [(part, line) for part in parts if (line := first_line_of_code(part))]
    if not coded:
        yield place.skipping(Skip(Why.NO_CODE, "the input has only comments"))
    for part, line in coded:
        here = replace(place, line=line)
        try:
            if plan.expects_diagnostics and _EXPECTED_ERROR.search(part.content):
                raise Skip(Why.EXPECTS_FAILURE, "it expects an error")
            check_schedules(part.content, settings.allowed)
            yield Chunk(here, part, not plan.marker, plan.expects_diagnostics)
        except Skip as skip:
            yield here.skipping(skip)


def _load(path: Path) -> Text:
    try:
        return load_text(path)
    except InvalidInput as error:
        raise Skip(Why.UNREADABLE, error.message) from None
