"""Random programs from a theme: statements with holes, as `themes/README.md` describes."""

import random
import re
from dataclasses import dataclass, field
from pathlib import Path

THEMES = {path.stem: path for path in sorted(Path(__file__).with_name("themes").glob("*.txt"))}
_EITHER = re.compile(r"\(\?([^()]*)\)")
_HOLE = re.compile(r"\$(\+?)([A-Za-z]+)|\.\.\.|\}")
_RESULTS = re.compile(r"((?:\$[A-Za-z]+(?:, )?)+) = (.*)")
_CONSTANT = re.compile(r"%c(\d+)\b")
_MOST_ARGUMENTS = 6
_DEEPEST = 2


@dataclass
class Theme:
    types: dict[str, str] = field(default_factory=dict)
    symbols: dict[str, str] = field(default_factory=dict)
    passes: list[str] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    length: str = "(?2|3|4)"

    @staticmethod
    def read(path: Path) -> "Theme":
        theme = Theme()
        for line in filter(None, re.sub(r"\n +", " ", path.read_text()).splitlines()):
            if found := re.fullmatch(r"!(\w+) = (.*)", line):
                theme.types[found[1]] = found[2]
            elif line.startswith("passes "):
                theme.passes.append(line.removeprefix("passes "))
            elif line.startswith("statements "):
                theme.length = line.removeprefix("statements ")
            elif line.startswith("symbol "):
                theme.symbols[re.search(r"@\w+", line)[0]] = line.removeprefix("symbol ")
            elif not line.startswith("//"):
                theme.statements.append(line)
        return theme


def chosen(text: str, chance: random.Random) -> str:
    """With one option in the place of each `(?a|b)`."""
    while _EITHER.search(text):
        text = _EITHER.sub(lambda found: chance.choice(found[1].split("|")), text)
    return text


def _is_inner(statement: str) -> bool:
    """Whether it gives a value that cannot be returned."""
    return re.match(r"\$[A-Z]\w* = ", statement) is not None


class _Writer:
    def __init__(self, theme: Theme, chance: random.Random) -> None:
        self._theme, self._chance = theme, chance
        self._kinds: dict[str, str] = {}
        self._arguments: list[str] = []
        self._used: set[str] = set()

    def _fresh(self, kind: str) -> str:
        self._kinds[name := f"%{kind}_{len(self._kinds)}"] = kind
        return name

    def _operand(self, kind: str, scope: list[str], lines: list[str]) -> str:
        known = [name for name in (*self._arguments, *scope) if self._kinds[name] == kind]
        unused = [name for name in known if name not in self._used]
        wants_more = (
            not unused and len(known) < 3 and self._chance.random() < 0.7 / max(len(known), 1)
        )
        if kind.islower() and (
            not known or (wants_more and len(self._arguments) < _MOST_ARGUMENTS)
        ):
            self._arguments.append(name := self._fresh(kind))
        elif not known or (wants_more and not kind.islower()):
            makers = [x for x in self._theme.statements if x.startswith(f"${kind} = ")]
            makers = [x for x in makers if not re.search(rf"\${kind}\b", x[1:])]
            self._statement(self._chance.choice(makers), scope, lines, _DEEPEST)
            name = scope[-1]
        else:
            name = unused[-1] if unused else self._chance.choice(known)
        self._used.add(name)
        return name

    def _statement(self, template: str, scope: list[str], lines: list[str], depth: int) -> None:
        """Adds it to `lines`, after those that its operands need, and its results to `scope`."""
        found = _RESULTS.fullmatch(template := chosen(template, self._chance))
        inner, bound, body = None, [], []

        def filled(hole: re.Match[str]) -> str:
            nonlocal inner, bound
            if hole[0] == "}":
                inner = None
                return "}"
            if hole[1]:
                bound.append(self._fresh(hole[2]))
                return bound[-1]
            if hole[2]:
                # What an operand needs is defined before the whole statement.
                own = [
                    name
                    for name in inner or ()
                    if name not in scope and self._kinds[name] == hole[2]
                ]
                self._used.update(own[-1:])
                return own[-1] if own else self._operand(hole[2], scope, lines)
            inner, bound, body[:] = [*scope, *bound], [], []
            self._block(inner, body, self._chance.randint(1, 2), depth + 1)
            return "\n" + "".join(f"{line}\n" for line in body)

        text = _HOLE.sub(filled, found[2] if found else template)
        results = [self._fresh(kind[1:]) for kind in found[1].split(", ")] if found else []
        scope += results
        lines.append(f"{', '.join(results)} = {text}" if results else text)

    def _block(self, scope: list[str], lines: list[str], count: int, depth: int) -> None:
        options = [x for x in self._theme.statements if not _is_inner(x) or "$" in x[1:]]
        options = [x for x in options if depth < _DEEPEST - 1 or "..." not in x]
        for _ in range(count):
            # What goes on from an unused value is likelier, so that changes reach a result.
            loose = {self._kinds[name] for name in scope if name not in self._used}
            tries = self._chance.choices(options, k=3)
            fitting = (x for x in tries if loose & {hole[2] for hole in _HOLE.finditer(x, 1)})
            self._statement(next(fitting, tries[0]), scope, lines, depth)

    def program(self) -> str:
        scope, lines = [], []
        self._block(scope, lines, int(chosen(self._theme.length, self._chance)), 0)
        for name in scope:
            if name not in self._used and not (kind := self._kinds[name]).islower():
                users = [
                    x for x in self._theme.statements if f"${kind}" in x[1:] and "..." not in x
                ]
                users = [x for x in users if not _is_inner(x)] or users
                self._statement(self._chance.choice(users), scope, lines, _DEEPEST)
        results = [x for x in scope if x not in self._used and self._kinds[x].islower()]
        types = ", ".join(f"!{self._kinds[name]}" for name in results)
        arguments = ", ".join(f"{name}: !{self._kinds[name]}" for name in self._arguments)
        numbers = sorted(set(_CONSTANT.findall("".join(lines))))
        text = "\n".join([
            f"func.func @kernel({arguments}) -> ({types}) {{",
            *(f"%c{number} = arith.constant {number} : index" for number in numbers),
            *lines,
            f"func.return {', '.join(results)}{' : ' * bool(results)}{types}",
            "}\n",
        ])  # fmt: skip
        for name, symbol in reversed(self._theme.symbols.items()):
            text = (
                f"{chosen(symbol, self._chance)}\n{text}" if re.search(rf"{name}\b", text) else text
            )
        for name, type in reversed(self._theme.types.items()):
            text = re.sub(rf"!{name}\b(?!\.)", chosen(type, self._chance), text)
        return text


def program_of(theme: Theme, chance: random.Random) -> str:
    return _Writer(theme, chance).program()
