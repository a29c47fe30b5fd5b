"""`mlir-validate ops`: what the registry holds, plug-ins included."""

import sys
import textwrap
from argparse import ArgumentParser, Namespace

from mlir_encodings.errors import InvalidInput
from mlir_validator.cli import common
from mlir_validator.outputs.printable import printable
from mlir_validator.outputs.terminal import heading
from mlir_validator.syntax.plugins import load_plugin, plugin_names
from mlir_validator.verdicts.report import FORMAT

_WIDTH = 100


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dialects", metavar="DIALECT", nargs="*", help="list these only")
    formats = parser.add_mutually_exclusive_group()
    common.add_json_option(formats)
    formats.add_argument("--markdown", action="store_true", help="print the manual's table")


def _ops_by_dialect() -> dict[str, list[str]]:
    from mlir_encodings.registry import encoded_ops

    for name in plugin_names():
        try:
            load_plugin(name)
        except InvalidInput as error:
            print(printable(f"warning: {error}"), file=sys.stderr)
    found: dict[str, list[str]] = {}
    for op in encoded_ops():
        dialect, _, name = op.partition(".")
        found.setdefault(dialect, []).append(name)
    return found


def run(arguments: Namespace) -> int:
    known = _ops_by_dialect()
    if missing := [name for name in arguments.dialects if name not in known]:
        raise InvalidInput(f"no op of '{missing[0]}' is supported (there are: {', '.join(known)})")
    chosen = {dialect: known[dialect] for dialect in arguments.dialects or known}
    if arguments.json:
        ops = [f"{dialect}.{name}" for dialect, names in chosen.items() for name in names]
        common.print_json({"format": FORMAT, "ops": ops})
    elif arguments.markdown:
        print("| dialect | ops |\n| --- | --- |")
        for dialect, names in chosen.items():
            print(f"| `{dialect}` | {', '.join(f'`{name}`' for name in names)} |")
    else:
        for dialect, names in chosen.items():
            print(heading(f"{dialect} ({len(names)})", common.use_colour()))
            print(textwrap.indent(textwrap.fill(" ".join(names), _WIDTH - 2), "  "))
    return 0
