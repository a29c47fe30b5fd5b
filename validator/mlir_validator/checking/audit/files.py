"""The files of `--emit-smt`: each query, each rewrite, and an index of them."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from mlir_validator.checking.options import file_stem
from mlir_validator.checking.solving.evidence import Query, Status
from mlir_validator.system.files import write_atomically
from mlir_validator.verdicts.report import FunctionReport

FORMAT = 1
_HOW = (
    "Each file stands alone, and its status is what our solver answered. The verdict rests on "
    "each file that is 'needed' being unsat; the others only steered the search.",
    "A query asserts what is known at one of the 'steps', and that what it claims is false. Where "
    "none was asked, the claim's term was rewritten to true.",
    "A rewrite asserts that a term differs from what the simplifier made of it, or that it lies "
    "outside its interval. One file stands for all rewrites of its shape.",
    "No file shows what is 'without_solver', that the terms mean what the ops do, or that the "
    "steps add up to refinement. The manual's pages Ops and Proofs give those rules.",
)


class Files:
    """Those of one function."""

    def __init__(self, folder: Path, function: str) -> None:
        self._folder, self._function, self._stem = folder, function, file_stem(function)
        self._queries: list[tuple[Query, str]] = []
        self._counts = {False: 0, True: 0}
        self._is_reverse = False

    def turn(self, is_reverse: bool) -> None:
        """Says which direction the next queries are of."""
        self._is_reverse = is_reverse

    def write_query(self, query: Query) -> None:
        self._counts[self._is_reverse] += 1
        way = "-reverse" * self._is_reverse
        self._queries.append((query, self._write(query, way, self._counts[self._is_reverse])))

    def _write(self, query: Query, kind: str, number: int) -> str:
        name = f"{self._stem}{kind}-{number:04}-{file_stem(query.purpose, 60)}".strip("-") + ".smt2"
        comment = " ".join(f"@{self._function}{kind}: {query.purpose}".split())
        header = f"; {comment}\n(set-logic ALL)\n(set-info :status {query.status.value})"
        write_atomically(self._folder / name, f"{header}\n{query.script}\n(check-sat)\n")
        return name

    def write_rewrites(self, rewrites: Iterable[Query]) -> list[dict[str, Any]]:
        return [
            _entry(query, self._write(query, "-rewrite", number) if query.script else None, True)
            for number, query in enumerate(rewrites, 1)
        ]

    def write_index(
        self, report: FunctionReport, holds: bool, opinions: Mapping[str, Query], **more: object
    ) -> None:
        """`opinions` are cvc5's, by script."""
        queries = [
            _entry(query, name, holds and query.status is Status.IMPOSSIBLE)
            | ({"cvc5": opinions[query.script].status.value} if query.script in opinions else {})
            for query, name in self._queries
        ]
        index = {
            "format": FORMAT,
            "function": self._function,
            "verdict": report.verdict,
            "reason": report.reason,
            "assumptions": report.assumptions,
            "how_to_read": _HOW,
            "steps": report.proof or (),
            "queries": queries,
            **more,
        }
        name = f"{self._stem}-index.json".lstrip("-")
        write_atomically(self._folder / name, json.dumps(index, indent=1) + "\n")


def _entry(query: Query, file: str | None, is_needed: bool) -> dict[str, Any]:
    return {"file": file, "about": query.purpose, "status": query.status.value, "needed": is_needed}
