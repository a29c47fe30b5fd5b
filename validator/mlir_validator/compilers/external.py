"""Any opt-like command. One built on MLIR also gets schedules, and many inputs in one call."""

import re
import shutil
import time
from collections.abc import Sequence
from pathlib import Path

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.compilers.arguments import option_name
from mlir_validator.compilers.diagnostics import failure_of, hang, with_advice
from mlir_validator.compilers.embedded.advice import advice_for
from mlir_validator.compilers.interface import Compiler, CompilerFailure, Transform
from mlir_validator.syntax import Text
from mlir_validator.syntax.dialects.builtin import MODULE
from mlir_validator.syntax.dialects.transform import has_schedule
from mlir_validator.syntax.texts import CHUNK_MARKER
from mlir_validator.system.files import write_atomically
from mlir_validator.system.processes import Finished, run_process
from mlir_validator.system.scratch import scratch_folder

_STOCK_TOOL = re.compile(r"mlir-opt(-\d+)?|iree-opt")
_VERSION = re.compile(r"\b(LLVM|IREE compiler|xdsl) version (\S+)")
_PRODUCTS = {"IREE compiler": "IREE", "xdsl": "xDSL"}
# Anything else in a chunk's output was printed by a pass.
_ONLY_A_MODULE = re.compile(rf'([#!].*\n)*(module|"{MODULE}")\W.*\n( .*\n)*\}}.*\n\s*')
_NATIVE_MAGIC = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_QUESTION_TIMEOUT = 10.0
INTERPRETER = "transform-interpreter"
PRELOAD = "transform-preload-library"


class ExternalTool(Compiler):
    def __init__(self, name: str, argv: Sequence[str]) -> None:
        self.name = name
        self.argv = list(argv)
        self._answers: dict[str, str] = {}

    @property
    def version(self) -> str:
        answer = self._ask("--version")
        if match := _VERSION.search(answer):
            return f"{_PRODUCTS.get(match[1], match[1])} {match[2]}"
        first = answer.strip().partition("\n")[0]
        return first[:80] if re.search(r"\d\.\d", first) else "unknown version"

    @property
    def reader(self) -> list[str] | None:
        if not self._is_direct():
            return None
        plugins = [each for each in self.argv if option_name(each) == "load-dialect-plugin"]
        return [self.argv[0], *plugins]

    def _command(self, input_name: str, transform: Transform, embedded: bool) -> list[str]:
        schedule = transform.schedule.name if transform.schedule else None
        return self._argv(input_name, transform.arguments, schedule, embedded)

    def _has_own_passes(self) -> bool:
        return len(self.argv) > 1 or not _STOCK_TOOL.fullmatch(Path(self.argv[0]).name)

    def _compile(self, text: Text, transform: Transform, timeout: float) -> str:
        embedded = has_schedule(text.content)
        if (transform.schedule or embedded) and not self._knows_schedules(timeout):
            if transform.schedule or not (transform.arguments or len(self.argv) > 1):
                raise CompilerFailure(
                    f"{self.name} cannot run a schedule: its --help lists no --{INTERPRETER}. "
                    "Use an mlir-opt, or --tool builtin",
                    Location((transform.schedule or text).name),
                )
            embedded = False
        finished, names = self._run_on(text, transform, embedded, timeout)
        if finished.returncode == 0 and finished.stdout.strip():
            return finished.stdout
        failure = failure_of(self.name, finished, names)
        advice = advice_for(text.content, (transform.schedule or text).content)
        raise with_advice(failure, advice) if advice and failure.kind == "refused" else failure

    def _compile_together(
        self, texts: Sequence[Text], transform: Transform, timeout: float
    ) -> Sequence[str | None] | CompilerFailure:
        alone = [None] * len(texts)
        options = set(map(option_name, [*self.argv, *transform.arguments]))
        if options & {"verify-diagnostics", "split-input-file"} or not self._is_direct():
            return alone
        joined = Text("batch", f"\n{CHUNK_MARKER}\n".join(text.content for text in texts))
        split = Transform(("--split-input-file", *transform.arguments), transform.schedule)
        finished, names = self._run_on(joined, split, has_schedule(texts[0].content), timeout)
        if finished.returncode not in (0, 1):
            return failure_of(self.name, finished, names)
        outputs = re.split(rf"^{CHUNK_MARKER}\n", finished.stdout, flags=re.MULTILINE)
        if len(outputs) != len(texts):
            return alone
        # What failed runs alone, for its own message. So does what quotes the batch's locations.
        return [
            output if _ONLY_A_MODULE.fullmatch(output) and "<stdin>" not in output else None
            for output in outputs
        ]

    def _run_on(
        self, text: Text, transform: Transform, embedded: bool, timeout: float
    ) -> tuple[Finished, dict[str, str]]:
        """How the tool ended, and the user's name for each file that it saw."""
        with scratch_folder(plain=transform.schedule is not None) as folder:
            source, schedule, target = (
                Path(folder, f"{stem}.mlir") for stem in ("input", "schedule", "output")
            )
            names = {str(source): text.name, "<stdin>": text.name}
            if transform.schedule:
                write_atomically(schedule, transform.schedule.content)
                names[str(schedule)] = transform.schedule.name
            library = str(schedule) if transform.schedule else None
            if not self._is_direct(timeout):
                write_atomically(source, text.content)
                argv = self._argv(str(source), transform.arguments, library, embedded)
                return self._run(argv, None, timeout), names
            argv = self._argv("-", transform.arguments, library, embedded)
            if "--split-input-file" in transform.arguments:
                # A tool deletes its output file if any chunk fails.
                return self._run(argv, text.content, timeout), names
            # Some passes print to standard output, so the program goes to a file.
            finished = self._run([*argv, "-o", str(target)], text.content, timeout)
            output = target.read_text("utf-8", "replace") if target.exists() else ""
            return Finished(finished.returncode, output, finished.stderr), names

    def _argv(
        self, input_name: str, arguments: Sequence[str], schedule: str | None, embedded: bool
    ) -> list[str]:
        given = " ".join([*self.argv[1:], *arguments])
        passes: dict[str, str] = {}
        if schedule:
            passes[PRELOAD] = f"transform-library-paths={schedule}"
        if (schedule or embedded) and INTERPRETER not in given:
            passes[INTERPRETER] = ""
        return [self.argv[0], *_run_first(passes, self.argv[1:], arguments), input_name]

    def _run(self, argv: Sequence[str], stdin: str | None, timeout: float) -> Finished:
        self.require()
        start = time.monotonic()
        try:
            return run_process(argv, stdin, timeout)
        except InvalidInput as error:
            if time.monotonic() - start >= timeout:
                raise hang(self.name, timeout) from None
            raise CompilerFailure(error.message, kind="missing") from None

    def require(self) -> None:
        if not shutil.which(self.argv[0]):
            why = "is not an executable file" if Path(self.argv[0]).exists() else "was not found"
            raise CompilerFailure(
                f"the compiler '{self.argv[0]}' {why}; '--tool builtin' needs none", kind="missing"
            )

    def _ask(self, option: str, timeout: float = _QUESTION_TIMEOUT) -> str:
        """What the tool prints for `--help` or `--version`; nothing if it fails to."""
        if option not in self._answers:
            try:
                finished = self._run([*self.argv, option], None, timeout)
            except CompilerFailure:
                return ""
            self._answers[option] = finished.stdout if finished.returncode == 0 else ""
        return self._answers[option]

    def _knows_schedules(self, timeout: float) -> bool:
        if _STOCK_TOOL.fullmatch(Path(self.argv[0]).name):
            return True
        if "--help" not in self._answers:
            finished = self._run([*self.argv, "--help"], None, timeout)
            self._answers["--help"] = finished.stdout if finished.returncode == 0 else ""
        # A wrapper that has no help of its own is trusted to pass the options on.
        answer = self._answers["--help"]
        return f"--{INTERPRETER}" in answer or "--help" not in answer

    def _is_direct(self, timeout: float = _QUESTION_TIMEOUT) -> bool:
        """Whether this is an MLIR tool itself. A script around one may change what it prints."""
        program = shutil.which(self.argv[0])
        if not program or not all(each.startswith("-") for each in self.argv[1:]):
            return False
        name = Path(program).name
        if not _is_native(program):
            return name == "iree-opt"
        return bool(_STOCK_TOOL.fullmatch(name)) or "--mlir-print-op-generic" in self._ask(
            "--help", min(timeout, _QUESTION_TIMEOUT)
        )


def _is_native(program: str) -> bool:
    try:
        with open(program, "rb") as file:
            return file.read(4) in _NATIVE_MAGIC
    except OSError:
        return False


def _run_first(passes: dict[str, str], own: Sequence[str], given: Sequence[str]) -> list[str]:
    """Arguments that run `passes`, each with its options, before the ones already named."""
    arguments = [*own, *given]
    if not passes:
        return arguments
    for position, argument in enumerate(arguments):
        # A pipeline cannot be mixed with single passes, so ours go inside it.
        at = position if "=" in argument else position + 1
        if option_name(argument) in ("pass-pipeline", "p") and at < len(arguments):
            head, bracket, tail = arguments[at].partition("(")
            first = [
                f"{name}{{{options}}}" if options else name for name, options in passes.items()
            ]
            comma = "" if tail.strip() == ")" else ","
            arguments[at] = f"{head}{bracket}{','.join(first)}{comma}{tail}"
            return arguments
    flags = [f"--{name}={options}" if options else f"--{name}" for name, options in passes.items()]
    # Words such as a script's name belong to the command, and stay next to it.
    fixed = max((at + 1 for at, word in enumerate(own) if not word.startswith("-")), default=0)
    return [*arguments[:fixed], *flags, *arguments[fixed:]]
