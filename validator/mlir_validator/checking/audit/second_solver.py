"""Asking cvc5, with a repeatable limit on its effort."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from mlir_validator.checking.solving.budget import Deadline
from mlir_validator.checking.solving.evidence import Status

EFFORT = 400_000
"""In cvc5's resource units, which take a few seconds."""
_WAYS: tuple[dict[str, str], ...] = (
    {"nl-ext-tplanes": "true", "nl-ext-tplanes-interleave": "true"},
    {},
)
"""The first is far better at dividing by an unknown, and the second is cvc5's default."""


@cache
def version() -> str:
    import cvc5

    return f"cvc5 {cvc5.__version__}"


class _Session:
    def __init__(self, options: Mapping[str, str]) -> None:
        import cvc5

        terms = cvc5.TermManager()
        self._solver: Any = cvc5.Solver(terms)
        usual = {
            "incremental": "false",
            "rlimit-per": str(EFFORT),
            "rweight": "BvSatStep=20",  # These steps take far longer than others.
            "fp-exp": "true",  # For formats other than f32 and f64.
        }
        for name, value in {**usual, **options}.items():
            self._solver.setOption(name, value)
        self._symbols = cvc5.SymbolManager(terms)
        self.say("(set-logic ALL)")

    def say(self, commands: str) -> str:
        import cvc5

        parser = cvc5.InputParser(self._solver, self._symbols)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, commands, "query")
        replies = []
        while not (command := parser.nextCommand()).isNull():
            replies.append(command.invoke(self._solver, self._symbols))
        return "".join(replies)


class SecondSolver:
    """cvc5 holds the interpreter's lock as it works, so it minds the deadline by itself."""

    def __init__(self, deadline: Deadline) -> None:
        self._deadline = deadline
        self._shared: _Session | None = None

    def ask(self, script: str, is_easy: bool = False) -> Status:
        """Easy scripts share one session, since starting one takes longer than they do."""
        for session, commands in self._ways(script, is_easy):
            self._deadline.check()
            milliseconds = int(min(self._deadline.remaining * 1000 + 1, 2**31))
            reply = session.say(f"(set-option :tlimit-per {max(1, milliseconds)}){commands}")
            if not reply.startswith("unknown"):
                return Status(reply.strip())
        self._deadline.check()
        return Status.UNKNOWN

    def _ways(self, script: str, is_easy: bool) -> Iterator[tuple[_Session, str]]:
        if is_easy:
            self._shared = self._shared or _Session({"incremental": "true"})
            yield self._shared, f"(push 1){script}(check-sat)(pop 1)"
        for options in _WAYS if " Int" in script else _WAYS[-1:]:
            yield _Session(options), f"{script}(check-sat)"
