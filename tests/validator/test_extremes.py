"""How long these take is in reports/fuzzing.md."""

import pytest

from support.command_line import cli, written
from support.extremes import ENDLESS, PAST_A_LIMIT


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_text_past_a_limit_is_refused(name, tmp_path):
    make, verdict = PAST_A_LIMIT[name]
    path = tmp_path / "large.mlir"
    path.write_text(make())
    report = cli("pair", path, path, "--json").json
    path.unlink()
    assert report["verdict"] == verdict
    assert report["reason"].startswith(str(path))


@pytest.mark.parametrize("name", ENDLESS)
def test_a_wrong_pair_that_cannot_be_run_out_gets_a_verdict(name, tmp_path):
    make, verdicts = ENDLESS[name]
    timeout = 2 if verdicts == {"unknown"} else 30
    report = cli("pair", *written(tmp_path, make(1), make(2)), "--json", "--timeout", timeout).json
    assert report["verdict"] in verdicts
    assert "internal error" not in report.get("reason", "")
