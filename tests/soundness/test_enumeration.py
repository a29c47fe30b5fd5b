"""Verdicts on tiny random pairs agree with an oracle that enumerates every behaviour."""

import ast
from collections import Counter
from dataclasses import replace
from pathlib import Path

import enumeration
import pytest
from enumeration import syntax as s
from enumeration.drawing import Answered, answered_pair
from enumeration.features import Feature
from enumeration.judging import Trial, fault_of, trials, write_out
from enumeration.oracle import Oracle
from enumeration.placements import placements
from enumeration.printing import as_mlir
from enumeration.scope import is_enumerable
from enumeration.search import TooLarge
from enumeration.sources import GIVE, PURE, SEND, TICK
from enumeration.tables import table

from mlir_validator import Verdict, validate

SEED, PAIRS, TIMEOUT = 0, 300, 0.3


def test_a_seeded_run_agrees_with_the_oracle():
    run = list(trials(SEED, range(PAIRS), TIMEOUT))
    faults = [
        "\n".join([f"pair {t.number}: {t.verdict}, but {t.fault}", *as_mlir(t.answered.pair)])
        for t in run
        if t.fault
    ]
    assert not faults, "\n".join(faults)

    verdicts = Counter(each.verdict for each in run)
    assert min(verdicts[Verdict.PROVED], verdicts[Verdict.COUNTEREXAMPLE]) >= PAIRS / 4, table(run)
    decided = (each for each in run if each.verdict != Verdict.UNKNOWN)
    features = Counter(feature for each in decided for feature in each.answered.deciding)
    assert min(features[each] for each in Feature) >= PAIRS / 100, table(run)


def program(*body, results=(), **rest):
    return s.Program(body, tuple(results), **rest)


def fold(kind, op, flag="", size=2):
    step = s.Binary(op, "acc", "element", flag) if op else "element"
    return program(s.Fold(kind, s.TENSOR, size, (s.Accumulator("r", "x", step),)), results="r")


def swapped(first, second, results=(), before=(), **rest):
    orders = (first, second), (second, first)
    return s.Pair(*(program(*before, *each, results=results, **rest) for each in orders))


def split(first_step):
    """One structured op with two results becomes two ops, whose orders may differ."""
    both = s.Accumulator("p", "x", first_step), s.Accumulator("q", "x", "element")
    together = s.Fold("generic", s.TENSOR, 2, both)
    apart = (replace(together, accumulators=(each,)) for each in both)
    return s.Pair(program(together, results="pq"), program(*apart, results="pq"))


def copy(kind):
    return program(s.as_loop(s.Map("b", "a", s.Counter(), "element"), kind, 2))


LOAD, STORE = s.Load("r", "a", 0), s.Store(1, "b", 1)
EITHER, DIVIDE = s.Either("p", "x", "y"), s.Let("r", s.Binary("divui", 1, "x"))
ADD = s.Binary("addi", "x", "y")
SENT = s.Allocate("fresh", 0), s.Call(SEND, buffer="fresh")
READ_PRIVATE = s.Load("r", s.PRIVATE, 0)
COUNT = s.Store(s.Binary("addi", "r", 1), s.PRIVATE, 0)

KNOWN = [
    (Feature.ORDER, True, s.Pair(fold("reduce", None), fold("backwards", None))),
    (Feature.ORDER, False, s.Pair(fold("for", "addi", "nsw"), fold("generic", "addi", "nsw"))),
    (Feature.TREES, False, s.Pair(fold("reduce", "addi", "nsw"), fold("tree", "addi", "nsw"))),
    (Feature.TREES, False, s.Pair(fold("for", "subi"), fold("tree", "subi"))),
    (Feature.INSERTIONS, True, s.Pair(program(EITHER, results="p"), program(results="x"))),
    (Feature.ONE_CHOICE, False, s.Pair(program(EITHER, results="pp"), program(results="xy"))),
    (Feature.ONE_CHOICE, False, split("element")),
    (None, True, split(s.Binary("addi", "acc", "element", "nsw"))),
    (Feature.RACES, False, s.Pair(copy("for"), copy("parallel"))),
    (Feature.NO_MAY_ALIAS, True, s.Pair(copy("for"), copy("forall"), may_alias=False)),
    (
        Feature.POISON,
        False,
        s.Pair(program(results=[0]), program(results=[s.Binary("muli", "x", 0)])),
    ),
    (
        Feature.FLAGS,
        False,
        s.Pair(program(results=[ADD]), program(results=[replace(ADD, flag="nuw")])),
    ),
    (Feature.OVERLAP, False, swapped(LOAD, STORE, "r")),
    (Feature.NOALIAS, True, swapped(LOAD, STORE, "r", noalias=("a",))),
    (Feature.NOALIAS, True, swapped(LOAD, s.Call(TICK), "r", noalias=("a",))),
    (Feature.CALL_MEMORY, False, swapped(LOAD, s.Call(SEND, buffer="a"), "r", noalias=("a",))),
    (Feature.CALL_MEMORY, False, swapped(LOAD, s.Call(TICK), "r")),
    (Feature.KEEPING, False, swapped(s.Call(TICK), s.Free("fresh"), before=SENT)),
    (Feature.HALTING, False, swapped(s.Call(TICK), DIVIDE, "r")),
    (Feature.ATTRIBUTES, True, swapped(s.Call(replace(TICK, will_return=True)), DIVIDE, "r")),
    (Feature.ATTRIBUTES, True, s.Pair(program(s.Call(PURE, "r", "x")), program())),
    (Feature.PUBLIC_GLOBALS, False, swapped(LOAD, s.Store(1, s.PUBLIC, 0), "r")),
    (Feature.ACCESSORS, False, swapped(s.Load("r", s.GUARDED, 0), s.Call(TICK), "r")),
    (
        Feature.PRIVATE_GLOBALS,
        True,
        s.Pair(program(READ_PRIVATE, results="r"), program(results=[0])),
    ),
    (Feature.CONSTANT_MEMORY, False, s.Pair(program(LOAD), program(LOAD, s.Store("r", "a", 0)))),
    (
        Feature.IDENTITY,
        False,
        s.Pair(program(buffer="a"), program(s.Clone("fresh", "a"), buffer="fresh")),
    ),
    (
        Feature.TRIP_COUNTS,
        False,
        s.Pair(fold("for", "addi", size=s.DYNAMIC), fold("for", "addi")),
    ),
    (None, True, s.Pair(fold("for", "addi"), fold("tree", "addi"))),
    (None, True, s.Pair(fold("reduce", "addi", "nsw"), fold("backwards", "addi", "nsw"))),
    (None, True, swapped(DIVIDE, s.Call(TICK), "r")),
    (None, False, s.Pair(program(), program(s.Call(PURE, "r", "x")))),
    (None, False, s.Pair(program(READ_PRIVATE, COUNT, results="r"), program(results=[0]))),
    (None, False, swapped(s.Store(1, "b", 0), s.Store(0, "got", 1), before=[s.Call(GIVE, "got")])),
]


@pytest.mark.parametrize(("feature", "refines", "pair"), KNOWN)
def test_the_oracle_gives_known_answers(feature, refines, pair):
    assert is_enumerable(pair)
    assert Oracle(pair).refines() is refines
    if feature:
        assert Oracle(pair, without=feature).refines() is not refines


def test_each_feature_has_a_known_answer():
    assert {feature for feature, _, _ in KNOWN} >= set(Feature)


@pytest.mark.parametrize("size", [1, 2, 3])
def test_two_buffers_are_apart_or_at_any_distance_below_their_size(size):
    assert len(placements(2, size, has_global=False)) == 1 + (2 * size - 1)


def test_the_oracle_gives_no_answer_when_it_runs_out_of_steps():
    with pytest.raises(TooLarge):
        Oracle(s.Pair(fold("for", "addi"), fold("tree", "addi")), steps=100).refines()


def test_only_the_judge_imports_the_validator():
    def imports_it(path):
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        return any(
            "mlir_" in ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)
        )

    files = Path(enumeration.__file__).parent.glob("*.py")
    assert [path.name for path in files if imports_it(path)] == ["judging.py"]


@pytest.mark.parametrize(
    ("refines", "result", "accepted"),
    [
        (True, "x", {"proved", "bounded", "unknown"}),
        (True, None, {"proved", "bounded", "vacuous", "unknown"}),
        (False, "x", {"counterexample", "unknown"}),
    ],
)
def test_every_other_verdict_is_a_fault(refines, result, accepted):
    pair = s.Pair(program(results=[result]), program(results=["x" if refines else "y"]))
    answered = Answered(pair, refines, frozenset(), 0)
    assert {verdict for verdict in Verdict if not fault_of(answered, verdict)} == accepted


def test_a_disagreement_is_written_as_files_that_the_validator_reads(tmp_path):
    answered = Answered(swapped(LOAD, STORE, "r"), False, frozenset({Feature.OVERLAP}), 0)
    write_out(Trial(0, answered, Verdict.PROVED, "", fault_of(answered, Verdict.PROVED)), tmp_path)
    assert validate(tmp_path / "src.mlir", tmp_path / "tgt.mlir").verdict == "counterexample"
    assert "does not refine" in (tmp_path / "note.txt").read_text("utf-8")


def test_a_pair_depends_only_on_the_seed_and_its_number():
    assert answered_pair(1, 7) == answered_pair(1, 7) != answered_pair(2, 7)
