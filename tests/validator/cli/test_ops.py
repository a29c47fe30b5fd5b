import os
import re
import sys
import tomllib

import pytest

from support.command_line import cli, cli_process, function, written
from support.needs import PROJECT


def example(language):
    page = (PROJECT / "docs/adding-a-dialect.md").read_text()
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


@pytest.fixture
def with_toy(tmp_path):
    """An environment that has the manual's plug-in, laid out as an installer would."""
    project = tomllib.loads(example("toml"))["project"]
    [(group, entries)] = project["entry-points"].items()
    [(dialect, module)] = entries.items()
    (tmp_path / f"{module}.py").write_text(example("python"))
    record = tmp_path / f"{module}-{project['version']}.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(
        f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: 1\n"
    )
    (record / "entry_points.txt").write_text(f"[{group}]\n{dialect} = {module}\n")
    return os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}


def test_the_manuals_table_is_current():
    table = cli_process("ops", "--markdown").out
    assert "| `ktdp` |" in table
    assert table in (PROJECT / "docs/ops.md").read_text(), "paste in: mlir-validate ops --markdown"


def test_one_dialect():
    assert cli("ops", "ub", "--json").json["ops"][0] == "ub.poison"
    assert cli("ops", "no_such_dialect").code == 2


def test_the_manuals_plug_in_is_short_and_listed(with_toy):
    assert len(example("python").splitlines()) <= 20
    assert cli_process("ops", "toy", "--json", env=with_toy).json["ops"] == [
        "toy.clamp",
        "toy.reverse",
    ]


@pytest.mark.parametrize(("high", "verdict"), [(127, "proved"), (126, "counterexample")])
def test_the_manuals_plug_in_gives_verdicts(tmp_path, with_toy, high, verdict):
    identity = function("%t: tensor<?xi8>", "tensor<?xi8>", "return %t : tensor<?xi8>")
    paths = written(tmp_path, identity, example("mlir").replace("127", str(high)))
    assert cli_process("pair", *paths, "--json", env=with_toy).json["verdict"] == verdict


def test_a_broken_plug_in_does_not_hide_the_other_ops(tmp_path, with_toy):
    (tmp_path / "toy_ops.py").write_text("raise RuntimeError('half installed')")
    outcome = cli_process("ops", "--json", env=with_toy)
    assert "arith.addi" in outcome.json["ops"]
    assert "half installed" in outcome.err


def test_the_public_names_exist():
    page = (PROJECT / "docs/adding-a-dialect.md").read_text()
    rows = re.findall(r"^\| `(mlir_encodings[.\w]+)` \| (.*) \|$", page, re.MULTILINE)
    assert rows
    for module, names in rows:
        exec(f"from {module} import {names.replace('`', '')}", {})
