from support.gating import DOUBLE, compiler, small_corpus, write


def test_a_known_bug_in_one_chunk_hides_none_in_its_namesake(cli, tmp_path):
    files = {
        "kernels/a.mlir": f"{DOUBLE}===\n// MARKED\n{DOUBLE}",
        "transforms/t.toml": 'tool = "my-opt"\narguments = ["--go", "--split-input-file===="]\n',
    }
    gate = ("gate", write(small_corpus(tmp_path / "corpus", ()), files), "--tool")
    tool = tmp_path / "my-opt"
    assert cli(*gate, compiler(tool, "right"), "--no-cache") == 0
    assert cli(*gate, compiler(tool, "right", marked="wrong"), "--update-baseline") == 0
    assert '"double" = "proved", "double#2"' in (tmp_path / "corpus/baseline.toml").read_text()
    assert cli(*gate, tool) == 0
    assert cli(*gate, compiler(tool, "wrong")) == 1
