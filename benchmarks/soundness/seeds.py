"""The families of pairs whose targets are mutated. Each makes its batches by number."""

import random
import shlex
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from soundness.grammar import THEMES, Theme, chosen, program_of
from soundness.lowering import FROM_STABLEHLO, GENERIC, OPTIMISER, lower, optimise

from mlir_encodings.errors import LocatedError
from mlir_validator.checking.options import Options
from mlir_validator.compilers import find_compiler
from mlir_validator.syntax import Text, load_text
from mlir_validator.syntax.source import Source
from mlir_validator.workflows.gate.corpus import Entry, load_corpus
from mlir_validator.workflows.gate.toolbox import Toolbox
from mlir_validator.workflows.hunt.plans import plans_for
from mlir_validator.workflows.hunt.trials import Batch
from support.tosa import CASES, TO_LINALG

PROJECT = Path(__file__).resolve().parents[2]
LOWERED = "lowered"
_RATES = {"tensors": 1.5, "integers": 1.5, "aliasing": 1.5, "tosa": 1.2}
_RATES |= dict.fromkeys(("floats", "calls", "vectors", "llvm"), 1)
_PAIRS = 12
"""In one batch."""


@dataclass(frozen=True)
class Seed:
    name: str
    source: str
    target: str
    options: Options = field(default_factory=Options)


@dataclass(frozen=True)
class Family:
    batch: Callable[[int, random.Random], list[Seed]]
    rate: float
    """Its share of the batches. Those whose verdicts are slow have less."""
    size: int | None = None


def _transformed(name: str, sources: Sequence[str], passes: str) -> list[Seed]:
    """A source that the passes refuse is its own target."""
    named = {"TO_LINALG": [TO_LINALG], "FROM_STABLEHLO": FROM_STABLEHLO, "NONE": []}
    if passes == "TO_LLVM":
        targets = optimise([x or "" for x in lower(sources, checked=False)], ["--cse", *GENERIC])
        return [
            Seed(name, *x) for x in zip(sources, targets, strict=True) if "llvm." in (x[1] or "")
        ]
    flags = named.get(passes) or shlex.split(passes.removeprefix("NONE"))
    targets = optimise(sources, [*flags, *GENERIC]) if flags else sources
    return [Seed(name, old, new or old) for old, new in zip(sources, targets, strict=True)]


def of_theme(name: str, passes: str | None, number: int, chance: random.Random) -> list[Seed]:
    theme, seeds = Theme.read(THEMES[name]), []
    for at in range(2):
        sources = [program_of(theme, chance) for _ in range(_PAIRS // 2)]
        flags = passes or chosen(theme.passes[(2 * number + at) % len(theme.passes)], chance)
        seeds += _transformed(f"{name} {flags}", sources, flags)
    return seeds


def _lowered(number: int, chance: random.Random) -> list[Seed]:
    names = [name for name in THEMES if name not in ("stablehlo", "llvm", "gpu", "scalable")]
    return of_theme(names[number % len(names)], "TO_LLVM", number, chance)


def _of_hunt(tool: str, number: int, chance: random.Random) -> list[Seed]:
    compiler, seeds = find_compiler(tool), []
    for plan in chance.choices(plans_for(compiler), k=3):
        batch = Batch(compiler, plan, str(chance.random()))
        trials = [batch.trial(position) for position in range(_PAIRS // 3)]
        targets = compiler.compile_many([x.text for x in trials], trials[0].transform, 60)
        for trial, target in zip(trials, targets, strict=True):
            source = Source(trial.text).without_schedules()
            name = f"{plan.kernel.__name__} {trial.last_step.name}"
            seeds.append(Seed(name, source, target.content if isinstance(target, Text) else source))
    return seeds


def in_fair_order(entries: Sequence[Entry]) -> list[Entry]:
    """Shuffled so that any start of the list has many transforms and many kernels."""
    order, turns = [], Counter()
    for entry in random.Random(0).sample(entries, len(entries)):
        keys = ("kernel", entry.kernel), ("transform", entry.transform_name)
        order.append((min(turns[key] for key in keys), entry))
        turns.update(keys)
    return [entry for _, entry in sorted(order, key=lambda each: each[0])]


def of_entries(entries: Sequence[Entry]) -> list[Seed]:
    toolbox, seeds = Toolbox(entries, {}), []
    for entry in entries:
        with suppress(LocatedError):
            source, tool = entry.text or load_text(entry.source), toolbox.for_entry(entry)
            target = (
                tool.compiler.compile(source, entry.transform, 60)
                if tool
                else load_text(entry.target)
            )
            plain = Source(source).without_schedules()
            seeds.append(Seed(entry.id, plain, target.content, entry.options(Options())))
    return seeds


def _of_files(paths: Sequence[Path]) -> list[Seed]:
    """Each of these odd programs is its own target, since many of the pairs are wrong ones.

    Of a file with a pair, only the source is one: no run need show what the target means.
    """
    texts = ((path, path.read_text().partition("// -----\n")[0]) for path in paths)
    return [Seed(str(path.relative_to(PROJECT)), text, text) for path, text in texts]


def _of_tosa_ops(names: Sequence[str]) -> list[Seed]:
    sources = [CASES[name] for name in names]
    return [x for passes in ("NONE", "TO_LINALG") for x in _transformed("tosa op", sources, passes)]


def _listed(
    items: Sequence, make: Callable[[Sequence], list[Seed]], each: int, rate: float
) -> Family:
    return Family(lambda at, _: make(items[at * each :][:each]), rate, -(-len(items) // each))


def families() -> dict[str, Family]:
    entries = in_fair_order(load_corpus([PROJECT / "corpus"]))
    # Not the corpus's miscompiles: the runner's own compiler gets some of those wrong.
    folders = ("tests/soundness/pairs", "tests/cases")
    files = [path for each in folders for path in sorted((PROJECT / each).rglob("*.mlir"))]
    files = [path for path in files if path.stat().st_size < 8000 and path.stem != "schedule"]
    return {
        **{name: Family(partial(of_theme, name, None), _RATES.get(name, 0.5)) for name in THEMES},
        LOWERED: Family(_lowered, 0.9),
        "hunt": Family(partial(_of_hunt, OPTIMISER), 1.5),
        "hunt-stablehlo": Family(partial(_of_hunt, "iree-opt"), 0.2),
        "corpus": _listed(entries, of_entries, _PAIRS, 0.3),
        "regressions": _listed(random.Random(0).sample(files, len(files)), _of_files, _PAIRS, 2),
        "tosa-ops": _listed(sorted(CASES), _of_tosa_ops, _PAIRS, 0.5),
    }
