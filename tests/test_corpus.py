"""The project's own corpus is well kept. Running it is the gate's job."""

import json
from collections import Counter

from mlir_validator.cli.main import main
from mlir_validator.workflows.gate.baseline import UNEXPLAINED, read_baseline
from mlir_validator.workflows.gate.corpus import load_corpus
from support.needs import PROJECT, need_tool

CORPUS = PROJECT / "corpus"


def test_the_baseline_covers_every_entry_and_explains_every_bug():
    records = read_baseline(CORPUS / "baseline.toml")
    assert set(records) == {entry.id for entry in load_corpus([CORPUS])}
    assert UNEXPLAINED not in {record.reason for record in records.values()}
    assert Counter(str(record.outcome) for record in records.values())["proved"] >= 1000


def test_every_kernel_and_transform_is_in_some_entry():
    entries = load_corpus([CORPUS])
    for folder, used in (
        ("kernels", {entry.kernel for entry in entries}),
        ("transforms", {entry.transform_name for entry in entries}),
    ):
        files = (CORPUS / folder).rglob("*.*")
        names = {file.relative_to(CORPUS / folder).with_suffix("").as_posix() for file in files}
        assert names - used == set()


def test_going_back_to_mlir_19_breaks_what_22_mended(tmp_path, capsys):
    mended = [
        "affine-nested-ceildiv-by-symbol",
        "insert-slice-of-partial-write",
        "partial-reduction-tiled-parallel-dim",
        "peel-front-rewrites-ub",
        "range-folding-lower-bound",
        "tile-constant-offset-map",
    ]
    tools = ["--base", need_tool("mlir-opt-22"), "--head", need_tool("mlir-opt-19")]
    only = [f"--only=*/{name}@*" for name in mended]
    flags = ["--jobs", "1", "--cache", str(tmp_path), "--json"]
    assert main(["compare", str(CORPUS), *tools, *only, *flags]) == 1
    assert json.loads(capsys.readouterr().out)["changes"]["newly-broken"] == len(mended)
