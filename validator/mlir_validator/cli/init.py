"""`mlir-validate init`: set up a gate in a repository."""

import re
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.outputs.printable import printable
from mlir_validator.workflows import starter


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", default=".", metavar="DIR", help="the repository (default: here)")
    add(
        "--corpus",
        default="corpus",
        metavar="FOLDER",
        help="where in the repository the corpus goes (default: %(default)s)",
    )
    add(
        "--install-from",
        default="",
        metavar="SOURCE",
        help="the git URL or path from which the workflow installs mlir-validator",
    )


def run(arguments: Namespace) -> int:
    root, inside = Path(arguments.folder), Path(arguments.corpus)
    if root.exists() and not root.is_dir():
        raise InvalidInput("this is not a folder", Location(str(root)))
    if inside.is_absolute() or ".." in inside.parts or not inside.parts:
        raise InvalidInput(f"--corpus must be a folder inside the repository, not '{inside}'")
    corpus, workflow = root / inside, root / starter.WORKFLOW
    text = starter.workflow_text(_for_pip(arguments.install_from), inside.as_posix())
    wrote_corpus = starter.write_corpus(corpus)
    if not wrote_corpus and not (corpus / "corpus.toml").is_file():
        raise InvalidInput("this is taken; choose another with --corpus", Location(str(corpus)))
    wrote_workflow = starter.write_workflow(workflow, text)
    gate = f"mlir-validate gate {shlex.quote(str(corpus))}"
    lines = [
        *(
            f"wrote {path}" if wrote else f"kept  {path}, which was there already"
            for path, wrote in ((corpus, wrote_corpus), (workflow, wrote_workflow))
        ),
        "\nNext:",
        f"  {gate}",
        f"  {gate} --tool build/bin/my-opt --update-baseline    # with your own compiler",
    ]
    if wrote_workflow and not arguments.install_from:
        lines.append(f"\nBefore you push, fill in VALIDATOR in {workflow}: a git URL or a path.")
    print(printable("\n".join(lines)))
    return 0


def _for_pip(source: str) -> str:
    """pip would take a bare URL for an archive, and a bare word for a registry's package."""
    if re.match(r"(https?|ssh)://", source) and not source.endswith((".whl", ".zip", ".tar.gz")):
        return f"git+{source}"
    if match := re.fullmatch(r"(\w+@[\w.-]+):(?!//)(.+)", source):
        return f"git+ssh://{match[1]}/{match[2]}"
    return f"./{source}" if re.fullmatch(r"[\w-][\w.-]*", source) else source
