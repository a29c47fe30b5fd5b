"""action.yml: its form, its use from workflows, and its scripts, run as GitHub's runner would."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest
import yaml

from mlir_validator.workflows import starter
from support.needs import PROJECT, need_tool
from support.small_corpus import RIGHT, WRONG, write_corpus

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}
ODD = """a b; $(touch ran) `touch ran` "*" '"""


def lint(repository, workflow=None):
    """What actionlint says of the workflows of `repository`, where ours is the local action."""
    subprocess.run(["git", "init", "--quiet", repository], check=True)
    shutil.copy(PROJECT / "action.yml", repository)
    if workflow:
        (repository / ".github/workflows").mkdir(parents=True, exist_ok=True)
        (repository / ".github/workflows/test.yml").write_text(workflow)
    done = subprocess.run([need_tool("actionlint")], cwd=repository, capture_output=True, text=True)
    assert bool(done.returncode) == bool(done.stdout), done.stderr
    return done.stdout


def run_step(name, folder, inputs, outputs, **environment):
    values = {f"inputs.{key}": spec.get("default", "") for key, spec in ACTION["inputs"].items()}
    values |= {f"inputs.{key}": value for key, value in inputs.items()} | outputs
    for key, expression in STEPS[name]["env"].items():
        environment[key] = values[expression.strip("${ }")]
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[name]["run"]]
    environment = os.environ | {key: str(value) for key, value in environment.items()}
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300
    )


def program(path, source):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!{sys.executable}\nimport json, sys\n{source}\n")
    path.chmod(0o755)
    return path


def test_it_fits_the_schema_and_interpolates_nothing_into_a_script():
    schema = files("check_jsonschema") / "builtin_schemas/vendor/github-actions.json"
    jsonschema.validate(ACTION, json.loads(schema.read_text()))
    assert not any("${{" in step.get("run", "") for step in STEPS.values())


def test_actionlint_accepts_the_manuals_workflow_and_refuses_a_misspelt_input(tmp_path):
    manual = (PROJECT / "docs/integrations.md").read_text()
    (workflow,) = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
    workflow, count = re.subn(r"uses: \S+/mlir-validator\S*", "uses: ./", workflow)
    assert count == 1 and lint(tmp_path, workflow) == ""
    assert '"tol" is not defined' in lint(tmp_path, workflow.replace("tool:", "tol:"))


def test_actionlint_accepts_its_steps(tmp_path):
    """actionlint reads only workflows, so the steps go into one that has the same inputs."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: output["value"] for name, output in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"gate": job}}
    assert lint(tmp_path, yaml.safe_dump(workflow)) == ""


@pytest.mark.parametrize("packages", [[], [".", ODD]])
def test_it_installs_each_package_and_its_command_finds_them_and_libpython(tmp_path, packages):
    home, python = tmp_path / ODD / "mlir-validator", tmp_path / "python 3/bin/python"
    show = "import os; print(json.dumps([sys.argv[1:], dict(os.environ)]))"
    for path in python, home / "bin/python", home / "bin/mlir-validate":
        program(path, show)
    done = run_step(
        "install",
        tmp_path,
        {"packages": "\n".join(packages) + "\n"},
        {"steps.python.outputs.python-path": python},
        GITHUB_ACTION_PATH=PROJECT,
        RUNNER_TEMP=home.parent,
        GITHUB_OUTPUT=tmp_path / "output",
        LD_LIBRARY_PATH="",
    )
    (_, for_venv), (installed, for_pip) = map(json.loads, done.stdout.splitlines())
    assert installed[installed.index("--") + 1 :] == [str(PROJECT), *packages]
    command = (tmp_path / "output").read_text().removeprefix("command=").rstrip("\n")
    outputs = {"steps.install.outputs.command": command}
    words, for_gate = json.loads(
        run_step("gate", tmp_path, {"corpus": ODD}, outputs, LD_LIBRARY_PATH="/mine").stdout
    )
    libraries = f"{tmp_path}/python 3/lib"
    assert for_venv["LD_LIBRARY_PATH"] == for_pip["LD_LIBRARY_PATH"] == libraries
    assert for_gate["LD_LIBRARY_PATH"] == f"{libraries}:/mine"
    # With no packages, an xdsl-opt that the job has installed must outrank ours.
    assert for_gate["PATH"].split(":")[0 if packages else -1] == str(home / "bin")
    assert words[:2] == ["gate", ODD] and not (tmp_path / "ran").exists()


def test_each_action_that_we_use_or_show_runs_on_node_24():
    first_on_24 = {"checkout": 5, "setup-python": 6, "cache": 5, "upload-artifact": 6}
    paths = [PROJECT / "action.yml", PROJECT / "README.md", *PROJECT.glob("docs/*.md")]
    text = "".join(path.read_text() for path in paths) + starter.workflow_text("", "")
    used = re.findall(r"uses: actions/(\S+)@v(\d+)", text)
    assert used and all(int(major) >= first_on_24[name] for name, major in used)


def test_inputs_arrive_as_they_were_written_and_the_log_forges_no_command(tmp_path):
    source = "print(json.dumps(sys.argv[1:]), '  ::error::x ##[error]y', sep='\\n'); sys.exit(1)"
    command = {"steps.install.outputs.command": program(tmp_path / "recorder", source)}
    inputs = {"corpus": f"one\n{ODD}\n", "tool": f"{ODD}\nxdsl=b", "baseline": ODD, "shard": "1/2"}
    done = run_step("gate", tmp_path, inputs | {"arguments": f"--only\n{ODD}"}, command)
    words, log = done.stdout.splitlines()
    assert [word for word in json.loads(words) if "mlir-validate-reports" not in word] == [
        "gate", "one", ODD, f"--tool={ODD}", "--tool=xdsl=b", f"--baseline={ODD}", "--shard=1/2",
        "--github", "--only", ODD,
    ]  # fmt: skip
    assert (done.returncode, log) == (1, "  : :error::x ## [error]y")
    assert not (tmp_path / "ran").exists()


def test_it_gates_a_corpus_and_keeps_standard_output_for_json(tmp_path):
    write_corpus(tmp_path / "corpus", right=RIGHT, wrong=WRONG)
    done = run_step(
        "gate",
        tmp_path,
        {"arguments": "--json\n--jobs=1"},
        {"steps.install.outputs.command": Path(sys.executable).with_name("mlir-validate")},
        GITHUB_WORKSPACE=tmp_path,
        GITHUB_STEP_SUMMARY=tmp_path / "summary.md",
        MLIR_VALIDATOR_CACHE=tmp_path / "cache",
    )
    assert (done.returncode, json.loads(done.stdout)["failures"]) == (1, ["1 new bug"])
    assert "::error file=corpus/wrong/src.mlir,line=1,title=new bug%3A wrong::" in done.stderr
    reports = [tmp_path / f"mlir-validate-reports/gate.{end}" for end in ("html", "xml", "sarif")]
    for path in (tmp_path / "summary.md", *reports):
        assert "new bug: counterexample" in path.read_text()
