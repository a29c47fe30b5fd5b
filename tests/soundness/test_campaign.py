"""A slice of the soundness campaign, and checks that it would catch a wrong verdict."""

import itertools
import json
import os
import random

import pytest
from soundness.campaign import belongs, run, schedule
from soundness.faults import faults, write_cases
from soundness.figures import report
from soundness.grammar import THEMES, Theme, program_of
from soundness.judging import Runner, Subject
from soundness.lowering import lower, optimise
from soundness.mutations import KINDS, dialect_of, mutants_of
from soundness.records import Log, distinct
from soundness.seeds import PROJECT, Seed, in_fair_order, of_entries
from soundness.trial import Settings, Trial
from soundness.verdicts import OUT_OF_TIME, check, covers

from mlir_encodings.errors import InvalidInput
from mlir_validator import validate
from mlir_validator.checking.options import Options
from mlir_validator.syntax import Text, read_program
from mlir_validator.verdicts.gate import Shard
from mlir_validator.verdicts.report import FunctionReport, Verdict
from mlir_validator.workflows.gate.corpus import load_corpus
from soundness import trial
from support.needs import need_tool

SETTINGS = Settings(first=7, most=7, seconds=20, every=dict.fromkeys(Settings().every, 12))
SLICE = [
    "branches/opcode@branches/lift-and-lower",
    "buffers/argmax-memref@buffers/to-affine",
    "calls/scalar-helpers@calls/expand-arith",
    "elementwise/add-odd@two-loops/tile-vectorize-masked",
    "ktdp/gather@ktdp/split",
    "reductions/row-sum-dyn@any/split",
]
WHOLE = Shard(1, 1)
SUM = """func.func @f(%a: i8, %b: i8) -> i8 {
  %r = arith.subi %a, %b : i8
  return %r : i8
}"""


@pytest.fixture(autouse=True)
def tools():
    need_tool("mlir-opt-22")
    need_tool("mlir-runner-22")


def read(text):
    return read_program(Text("test.mlir", text))


def test_no_mutant_gets_a_wrong_verdict():
    seeds = of_entries([x for x in load_corpus([PROJECT / "corpus"]) if x.id in SLICE])
    record = Trial("corpus/0", SETTINGS).record(seeds)
    assert (record["pairs"], faults([record])) == (len(SLICE), [])
    apart = [each for each in record["mutants"] if "apart" in each]
    assert len(apart) >= 20
    assert {each["verdict"] for each in apart} == {"counterexample"}
    assert len({each["judge"] for each in record["mutants"]}) == 2
    assert len({dialect_of(each["op"]) for each in apart}) >= 6
    assert any("checks" in each for each in record["mutants"])
    text = report([record, record], SETTINGS, "command")
    assert f"\n{len(record['mutants'])} distinct mutants" in text


@pytest.mark.parametrize(
    ("verdict", "reason", "is_caught"),
    [
        ("proved", None, True),
        ("vacuous", "it always has UB", True),
        ("bounded", "holds for all values at every size up to 9", True),
        ("unknown", "the loop at line 12 carries %x#1", False),
    ],
)
def test_a_wrong_verdict_would_be_caught(monkeypatch, tmp_path, verdict, reason, is_caught):
    def careless(source, target, options, seconds):
        said = Verdict.PROVED if target is source else Verdict(verdict)
        return FunctionReport(name="f", verdict=said, reason=reason)

    monkeypatch.setattr(trial, "check", careless)
    record = Trial("sum/0", Settings(first=3, most=3, every={})).record([Seed("sum", SUM, SUM)])
    assert any(f"but {verdict}" in fault for fault in faults([record])) == is_caught
    write_cases([record], tmp_path)
    [case, *_] = load_corpus([tmp_path])
    assert case.id.startswith("fault" if is_caught else "undecided")
    assert validate(case.source, case.target).verdict == case.expect == "counterexample"
    assert is_caught or "| unknown | the loop at line N carries %x |" in report(
        [record], SETTINGS, ""
    )


GLOBAL = "memref.global @g : memref<2xi8> = dense<[1, 2]>\n"
LAUNCH = """gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
    threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
  %o = arith.xori %tx, %c1 : index
  %v = memref.load %m[%o] : memref<2xi8>
  HERE
  memref.store %v, %m[%tx] : memref<2xi8>
  gpu.terminator }"""
STORE, LOAD = (
    "memref.store %x, %m[%c1] : memref<2xi8>\n",
    "%v = memref.load %n[%c0] : memref<2xi8>\n",
)
TELL = "func.call @tell({}) : (i8) -> ()\n"
SEEN = {
    "a public global": (
        "%g = memref.get_global @g : memref<2xi8>\nHERE", STORE.replace("%m", "%g"), ""
    ),
    "the order of calls": (
        "HERE", *map("".join, itertools.permutations(map(TELL.format, ("%x", "%y"))))
    ),
    "overlap": ("HERE" + TELL.format("%v"), STORE + LOAD, LOAD + STORE),
    "a barrier": (LAUNCH, "gpu.barrier", ""),
    "vscale": (
        "%v = vector.broadcast %x : i8 to vector<HERExi8>\n"
        "vector.transfer_write %v, %m[%c0] : vector<HERExi8>, memref<2xi8>", "[1]", "1"
    ),
    "a loop that never ends": ("HERE", "", "cf.br ^spin\n^spin:\ncf.br ^spin\n^end:"),
}  # fmt: skip


def module(body):
    constants = "".join(f"%c{n} = arith.constant {n} : index\n" for n in range(3))
    return f"""{GLOBAL}func.func private @tell(i8)
    func.func @f(%m: memref<2xi8>, %n: memref<2xi8>, %x: i8, %y: i8) {{
      {constants}{body}
      return
    }}"""


def test_the_judge_sees_all_that_a_caller_does():
    judge, pairs = Runner(), []
    for body, *fillings in SEEN.values():
        right, wrong = (module(body.replace("HERE", each)) for each in fillings)
        program = read(right)
        subject = Subject(program, program, program.module.body().ops[-1], Options())
        judge.sample(subject, random.Random(0))
        pairs += [(subject, right), (subject, wrong)]
    assert judge.refusals([subject for subject, _ in pairs[::2]]) == {}
    found = judge.judge(pairs)
    assert [bool(each.extents) for each in found] == [False, True] * len(SEEN)
    assert [x for x, each in zip(SEEN, found[1::2], strict=True) if each.needs_overlap] == [
        "overlap"
    ]


def test_each_kind_of_change_and_each_subject_has_valid_mutants():
    program = read(module(f"""
        %g = memref.get_global @g : memref<2xi8>
        %a = memref.alloc() : memref<2xi8>
        %w = affine.load %g[1] : memref<2xi8>
        %b = arith.cmpi slt, %w, %x : i8
        scf.if %b {{ {TELL.format("%x")} }} else {{ func.call @warn(%y) : (i8) -> () }}
        {STORE}{LOAD}
        scf.for %i = %c0 to %c2 step %c1 {{
          %s = arith.addi %v, %y : i8
          memref.store %s, %m[%c0] : memref<2xi8>
        }}""") + "func.func private @warn(i8)")  # fmt: skip
    firsts = {}
    for each in mutants_of(program, program.module.body().ops[-2], random.Random(0)):
        firsts.setdefault((each.kind, each.subject), []).append(each)
    mutants = [each for own in firsts.values() for each in own[:3]]
    valid = list(itertools.compress(mutants, optimise([x.text for x in mutants], [])))
    assert {each.kind for each in valid} == {kind.replace("_", " ") for kind in KINDS}
    assert {each.subject for each in valid} >= {
        "calls",
        "globals",
        "aliasing",
        "parallel loops",
        "attributes",
    }


def test_each_theme_writes_valid_programs():
    themes = [Theme.read(path) for name, path in THEMES.items() if name != "stablehlo"]
    chance = random.Random(0)
    assert all(optimise([program_of(theme, chance) for theme in themes for _ in range(10)], []))


def test_a_verdict_is_stopped_by_its_processor_time():
    source = read(SUM.replace("subi", "muli").replace("i8", "i64"))
    target = read(source.text.content.replace("%r = arith.muli", "%r = arith.addi"))
    assert check(source, target, Options(), 1e-4).reason == OUT_OF_TIME
    assert check(source, target, Options(), 60).verdict == "counterexample"


def test_the_bound_is_read_from_the_validators_own_reason():
    program = """
    func.func @f(%m: memref<?xi32>, %n: index, %m2: index, %x: i32) {
      %c1 = arith.constant 1 : index
      scf.for %i = %m2 to %n step %c1 {
        memref.store %x, %m[%i] : memref<?xi32>
      }
      return
    }"""
    [found] = validate(program, program, method="bounded").functions
    inside = {"size": 1, "%n": 1, "%m2": 1, "%x": 99}
    assert found.verdict == "bounded"
    assert covers(found, inside)
    assert not any(covers(found, inside | {name: 99}) for name in ("size", "%n", "%m2"))


def pretend(batch):
    if batch == "raises/0":
        raise ValueError("no luck")
    if batch == "dies/0":
        os._exit(7)
    return {"batch": batch, "mutants": [{"digest": batch}, {"digest": "common"}], "by": os.getpid()}


def done(folder, batches, wanted, shard=WHOLE, jobs=1):
    log = Log(folder, 0, shard)
    new = run(batches, lambda batch: belongs(batch, shard), pretend, log, wanted, jobs)
    return [record for record, _ in new]


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_run_outlives_crashes(jobs, tmp_path):
    records = done(tmp_path, ["a/0", "raises/0", "dies/0", "a/1"], 99, jobs=jobs)
    assert len(records) == 4
    assert sorted(faults(records)) == [
        "`dies/0` crashed: its process ended with 7",
        "`raises/0` crashed: ValueError: no luck",
    ]


def test_a_run_goes_on_from_its_log_and_counts_no_mutant_twice(tmp_path):
    batches = [f"a/{number}" for number in range(9)]
    assert [each["batch"] for each in done(tmp_path, batches, 3)] == batches[:2]
    [path] = tmp_path.iterdir()
    path.write_text(path.read_text() + "\n" + json.dumps(pretend("a/2"))[:-9])
    assert [each["batch"] for each in done(tmp_path, batches, 5)] == batches[2:4]
    assert done(tmp_path, batches, 5) == []
    assert len(list(distinct(Log(tmp_path, 0, WHOLE).records.values()))) == 5
    with pytest.raises(InvalidInput, match="this seed"):
        Log(tmp_path, 1, WHOLE)


def test_shards_share_out_the_batches_and_their_logs_join(tmp_path):
    batches = list(schedule({"a": 2, "b": 1}, {"a": 6, "b": 3}))
    assert batches[:5] == ["a/0", "b/0", "a/1", "a/2", "b/1"]
    parts = [done(tmp_path, batches, 99, Shard(index, 3)) for index in (1, 2, 3)]
    assert [len(part) for part in parts] == [3, 3, 3]
    assert sorted(each["batch"] for part in parts for each in part) == sorted(batches)
    assert done(tmp_path, batches, 99) == []


def test_every_kernel_and_transform_comes_early():
    entries = load_corpus([PROJECT / "corpus"])
    kernels, transforms = ({e.kernel for e in entries}, {e.transform_name for e in entries})
    start = in_fair_order(entries)[: len(kernels) + len(transforms)]
    assert ({e.kernel for e in start}, {e.transform_name for e in start}) == (kernels, transforms)


def test_the_judge_lowers_a_maximum_to_one_that_orders_the_zeros():
    texts = [
        SUM.replace("subi", op).replace("i8", "f32") for op in ("maximumf", "addf", "maximumf")
    ]
    assert ["llvm.intr.maximum" in each for each in lower(texts)] == [True, False, True]
