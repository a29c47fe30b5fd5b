import os
import sys

import pytest

from mlir_validator.system.cluster import connected
from mlir_validator.workflows.gate import resources
from support import chores
from support.gating import compiler, small_corpus
from support.needs import missing


@pytest.fixture(scope="module")
def address():
    try:
        from distributed import LocalCluster
    except ImportError:
        missing("Dask is not installed")
    nowhere = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", **nowhere) as local:
        yield local.scheduler_address


def test_a_cluster_gives_the_gates_verdicts(real_cli, address, corpus, tmp_path):
    tool = compiler(tmp_path / "tool", "right", "wrong")
    code, report = real_cli.json("gate", corpus, "--tool", tool, "--scheduler", address)
    assert (code, report["outcomes"]) == (1, {"proved": 1, "counterexample": 1})


def test_a_crash_on_the_cluster_costs_one_task(address):
    with connected(address, 1 << 30, os.getpid) as pool:
        results = dict(pool.run(chores.behave, ["crash", "a"], 60))
    assert (results["crash"].kind, type(results["a"])) == ("crashed", int)


def test_a_node_with_another_validator_is_refused(real_cli, address, tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "validator_fingerprint", lambda: "another")
    flags = ["--tool", compiler(tmp_path / "tool", "right"), "--scheduler", address]
    assert real_cli("gate", small_corpus(tmp_path / "corpus"), *flags) == 2
    assert "another version" in real_cli.err


def test_without_dask_the_extra_is_named(real_cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    flags = ["--tool", compiler(tmp_path / "tool", "right"), "--scheduler", "unused"]
    assert real_cli("gate", small_corpus(tmp_path / "corpus"), *flags) == 2
    assert "mlir-validator[dask]" in real_cli.err
