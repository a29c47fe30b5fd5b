"""Asking cvc5, with a repeatable limit on its effort."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from mlir_validator.checking.solving.budget import Deadline
from mlir_validator.checking.solving.evidence import Status
from mlir_validator.system.workers import WorkerFailure, Workers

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
        for name, value in options.items():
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


def _reply(question: tuple[Mapping[str, str], str]) -> str:
    options, commands = question
    return _Session(options).say(commands)


class SecondSolver:
    """cvc5 cannot be interrupted, and on bits it may ignore its limits. Those get a process."""

    def __init__(self, deadline: Deadline, most_bytes: int | None) -> None:
        self._deadline = deadline
        self._shared: _Session | None = None
        self._workers = Workers(1, most_bytes)
        self._options = {
            "incremental": "false",
            "rlimit-per": str(EFFORT),
            "rweight": "BvSatStep=20",  # These steps take far longer than others.
            "fp-exp": "true",  # For formats other than f32 and f64.
        }

    def close(self) -> None:
        self._workers.close()

    def ask(self, script: str, is_easy: bool = False) -> Status:
        """Easy scripts share one session, since starting one takes longer than they do."""
        for reply in self._replies(script, is_easy):
            if not reply.startswith("unknown"):
                return Status(reply.strip())
        self._deadline.check()
        return Status.UNKNOWN

    def _timed(self, script: str) -> str:
        self._deadline.check()
        milliseconds = int(min(max(self._deadline.remaining, 0) * 1000 + 1, 2**31))
        return f"(set-option :tlimit-per {milliseconds}){script}(check-sat)"

    def _replies(self, script: str, is_easy: bool) -> Iterator[str]:
        if "(_ " in script:  # Only the sorts and operators of bits and floats are indexed.
            yield self._apart(script)
            return
        if is_easy:
            self._shared = self._shared or _Session(self._options | {"incremental": "true"})
            yield self._shared.say(f"(push 1){self._timed(script)}(pop 1)")
        for way in _WAYS:
            yield _reply((self._options | way, self._timed(script)))

    def _apart(self, script: str) -> str:
        question = self._options, self._timed(script)
        [(_, reply)] = self._workers.run(_reply, [question], self._deadline.remaining)
        if isinstance(reply, WorkerFailure) and reply.kind == "raised":
            raise RuntimeError(reply.message)
        return reply if isinstance(reply, str) else "unknown"
