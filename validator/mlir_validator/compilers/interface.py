"""What every compiler offers, whether it is a process or runs in ours."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import Literal, get_args

from mlir_encodings.errors import InvalidInput, Location
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.compilers.arguments import (
    split_marker,
    without_output_options,
    without_split_option,
)
from mlir_validator.syntax import Text, split_chunks
from mlir_validator.syntax.dialects.transform import (
    ENTRY_POINT,
    SEQUENCE,
    has_schedule,
    without_schedule,
)
from mlir_validator.syntax.texts import CHUNK_MARKER, first_line_of_code
from mlir_validator.system.batches import map_batched

OverflowFlags = Literal["copy", "justified"]
OVERFLOW_POLICIES: tuple[OverflowFlags, ...] = get_args(OverflowFlags)
FailureKind = Literal["missing", "refused", "crashed", "hung"]
_LARGEST_BATCH = 64
LEAST_COMPILER_SECONDS = 10.0
"""However short the time for a validation is, a compiler is not called hung sooner."""


@dataclass(frozen=True)
class Transform:
    """What to do to a program: first the schedule, then the passes named by the arguments.

    With no `schedule`, one that is embedded in the program is used.
    """

    arguments: tuple[str, ...] = ()
    schedule: Text | None = None


class CompilerFailure(InvalidInput):
    """The compiler made no target."""

    def __init__(
        self, message: str, location: Location | None = None, kind: FailureKind = "refused"
    ) -> None:
        super().__init__(message, location)
        self.kind = kind


class Compiler(ABC):
    """Runs transforms. It can be pickled, and so sent to a worker."""

    name: str
    """The compiler as the user would type it after `--tool`."""

    @property
    @abstractmethod
    def version(self) -> str:
        """Such as "LLVM 22.1.8". It may run the compiler once."""

    @property
    def title(self) -> str:
        return f"{self.name} ({self.version})"

    @property
    def description(self) -> str:
        """What a report says made its target: the title, with any settings."""
        return self.title

    @property
    def reader(self) -> list[str] | None:
        """The command best able to normalise this compiler's output, if it is one itself."""
        return None

    def require(self) -> None:  # noqa: B027
        """Raises `CompilerFailure` if the compiler is missing."""

    def command(self, input_name: str, transform: Transform, text: Text | None = None) -> list[str]:
        """The command that does what `compile` does. Give `text` if it may embed a schedule."""
        embedded = has_schedule(text.content) if text else not transform.arguments
        plain = Transform(without_output_options(transform.arguments), transform.schedule)
        return self._command(input_name, plain, embedded)

    def compile(self, text: Text, transform: Transform, timeout: float) -> Text:
        """The transformed program, with no schedule in it. Raises `CompilerFailure`."""
        [result] = self.compile_many([text], transform, timeout)
        if isinstance(result, CompilerFailure):
            raise result
        return result

    def compile_many(
        self, texts: Sequence[Text], transform: Transform, timeout: float
    ) -> list[Text | CompilerFailure]:
        """What `compile` gives or raises for each text, which has `timeout` to itself."""
        arguments = without_split_option(without_output_options(transform.arguments))
        marker = split_marker(transform.arguments)
        transform = Transform(arguments, transform.schedule)
        groups = [
            [
                _without_rival_schedule(chunk, transform)
                for chunk in (split_chunks(text, marker) if marker else [text])
            ]
            for text in texts
        ]
        wanted = [self._has_work(group, transform) for group in groups]
        chunks = [
            chunk for group, work in zip(groups, wanted, strict=True) if work for chunk in group
        ]
        # A chunk may hold only comments, such as the one with the RUN lines. It stays empty.
        coded = [not marker or bool(first_line_of_code(chunk)) for chunk in chunks]
        run = partial(self._compile_batch, transform, timeout)
        compiled = map_batched(run, [*compress(chunks, coded)], _LARGEST_BATCH, _kind)
        made = iter(compiled)
        outputs = (next(made) if has_code else "" for has_code in coded)
        return [
            self._joined(text, [next(outputs) for _ in group]) if work else _nothing_to_do(text)
            for text, group, work in zip(texts, groups, wanted, strict=True)
        ]

    @abstractmethod
    def _command(self, input_name: str, transform: Transform, embedded: bool) -> list[str]: ...

    @abstractmethod
    def _compile(self, text: Text, transform: Transform, timeout: float) -> str: ...

    def _compile_together(
        self, texts: Sequence[Text], transform: Transform, timeout: float
    ) -> Sequence[str | None] | CompilerFailure:
        """The outputs that one call gives for several texts. None where it gives none."""
        return [None] * len(texts)

    def _compile_batch(
        self, transform: Transform, timeout: float, texts: Sequence[Text]
    ) -> Sequence[str | None] | CompilerFailure:
        try:
            if len(texts) > 1:
                return self._compile_together(texts, transform, timeout)
            return [self._compile(texts[0], transform, timeout)]
        except CompilerFailure as failure:
            return failure

    def _has_own_passes(self) -> bool:
        """Whether the command may transform a program with no further arguments."""
        return False

    def _has_work(self, chunks: Sequence[Text], transform: Transform) -> bool:
        scheduled = transform.schedule or any(has_schedule(chunk.content) for chunk in chunks)
        return bool(transform.arguments or scheduled or self._has_own_passes())

    def _joined(self, text: Text, outputs: list[str | CompilerFailure]) -> Text | CompilerFailure:
        programs = []
        for output in outputs:
            if isinstance(output, CompilerFailure):
                return output
            programs.append(without_schedule(output, keep_lines=False).strip("\n") + "\n")
        return Text(f"{text.name} (transformed)", f"{CHUNK_MARKER}\n".join(programs))


def _kind(text: Text) -> object:
    """Texts of one kind can share a call. One that a tool would split is of its own kind."""
    return object() if "// ---" in text.content else has_schedule(text.content)


def _without_rival_schedule(text: Text, transform: Transform) -> Text:
    if transform.schedule is None or ENTRY_POINT not in transform.schedule.content:
        return text
    return Text(text.name, without_schedule(text.content, keep_lines=True))


def _nothing_to_do(text: Text) -> CompilerFailure:
    return CompilerFailure(
        "no transform to run: give passes after '--' (such as '-- --canonicalize'), "
        f"give --schedule FILE, or embed a '{SEQUENCE} @{ENTRY_POINT}' in the input",
        Location(text.name),
    )
