import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from mlir_validator.checking.solving.budget import TimedOut
from mlir_validator.workflows.gate.cache import Cache, key_of
from mlir_validator.workflows.gate.jobs import validate_batch
from support.gating import DOUBLE, InlinePool, calls, compiler, small_corpus, write


@pytest.fixture
def tool(tmp_path):
    return compiler(tmp_path / "tool", "right")


@pytest.fixture
def gate(cli, tool, tmp_path):
    corpus = small_corpus(tmp_path / "corpus")

    def run(*flags):
        entries = cli.json("gate", corpus, "--tool", tool, *flags)[1]["entries"]
        return [(entry["outcome"], entry["cached"]) for entry in entries]

    return run


FRESH, CACHED = ("proved", False), ("proved", True)


def test_the_compiler_always_runs_and_only_new_programs_are_validated(gate, tool, tmp_path):
    assert gate() == [FRESH, FRESH]
    assert (gate(), calls(tool)) == ([CACHED, CACHED], 4)
    assert (gate("--strict-float"), calls(tool)) == ([FRESH, FRESH], 6)
    write(tmp_path, {"corpus/kernels/b.mlir": DOUBLE.replace("constant 2", "constant 3")})
    assert (gate(), calls(tool)) == ([CACHED, ("counterexample", False)], 8)
    compiler(tool, "wrong")
    assert (gate()[0], calls(tool)) == (("counterexample", False), 10)


def test_a_change_to_the_validator_or_a_plugin_is_a_new_version(gate, tmp_path, monkeypatch):
    files = {
        "mine-1.dist-info/METADATA": "Name: mine\nVersion: 1\n",
        "mine-1.dist-info/entry_points.txt": "[mlir_validator.dialects]\nmine = my_ops.all\n",
        "my_ops/__init__.py": "",
    }
    monkeypatch.syspath_prepend(write(tmp_path / "site", files))
    gate()
    write(tmp_path, {"site/my_ops/all.py": "# new"})
    assert gate() == [FRESH, FRESH]


def test_damaged_entries_are_recomputed(gate, cache_folder):
    gate()
    for number, path in enumerate(filter(os.path.isfile, cache_folder.rglob("*"))):
        forged = path.read_bytes().replace(b"proved", b"bounded").replace(b"addi", b"subi")
        path.write_bytes([forged, forged[:70], b"\xff", forged][number % 4])
    assert gate() == [FRESH, FRESH]
    assert gate() == [CACHED, CACHED]


def test_a_verdict_that_hit_the_clock_is_not_kept(gate):
    for _ in range(2):
        assert not any(cached for _, cached in gate("--timeout", "1e-9"))


def test_an_interrupted_run_resumes(gate, cli, tool, tmp_path, monkeypatch):
    def interrupted(self, function, tasks, time_limit):
        for task in tasks:
            yield task, function(task)
        if function is validate_batch:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(InlinePool, "run", interrupted)
        assert cli("gate", tmp_path / "corpus", "--tool", tool) == 130
    assert gate() == [CACHED, CACHED]


def test_a_cache_that_cannot_be_written_only_warns(gate, cli, tool):
    assert gate("--cache", tool) == [FRESH, FRESH]
    assert "the cache was not updated" in cli.err


def test_readers_never_see_half_an_entry(tmp_path):
    key, values = key_of("shared"), [[letter * 200_000] for letter in "abcd"]

    def churn(value):
        cache = Cache(tmp_path)
        return [cache.put(key, value) or cache.get(key) for _ in range(20)]

    with ThreadPoolExecutor(4) as threads:
        assert all(seen in values for each in threads.map(churn, values) for seen in each)


def test_only_long_unused_entries_are_pruned(tmp_path):
    cache = Cache(tmp_path)
    for name in ("used", "unused"):
        cache.put(key_of(name), [name])
    write(tmp_path, {"format-1/00/notes.txt": "mine"})
    for path in tmp_path.rglob("*"):
        os.utime(path, (0, 0))
    cache.get(key_of("used"))
    cache.prune()
    assert (cache.get(key_of("used")), cache.get(key_of("unused"))) == (["used"], None)
    assert (tmp_path / "format-1/00/notes.txt").exists()


@pytest.mark.parametrize("error", [TimedOut, MemoryError, RecursionError, KeyError])
def test_a_verdict_that_the_machine_had_a_say_in_is_not_kept(error, gate, monkeypatch):
    def fail(*arguments):
        raise error

    with monkeypatch.context() as patched:
        patched.setattr("mlir_validator.pipelines.functions.problem_of", fail)
        assert gate() == [("unknown", False)] * 2
    assert gate() == [FRESH, FRESH]
