"""Checks the KTDP plug-in against upstream's sample files, which the project does not hold.

python benchmarks/ktdp_upstream.py FOLDER
"""

import re
import sys
from argparse import ArgumentParser
from pathlib import Path

from xdsl.utils.exceptions import VerifyException

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from mlir_encodings.errors import InvalidInput
from support.ktdp.samples import parse, printed, stages
from support.ktdp.verdicts import check


def round_trips(text):
    module = parse(text)
    forms = (printed(module, generic) for generic in (False, True))
    return all(parse(form).is_structurally_equivalent(module) for form in forms)


def is_rejected_for_its_reason(chunk):
    reason = re.search(r"expected-error \S+ {{(?:'\S+' op )?(.*)}}", chunk)[1]
    try:
        parse(chunk)
    except (InvalidInput, VerifyException) as error:
        return reason in str(error)
    return False


def checks(folder):
    for path in sorted(folder.rglob("*.mlir")):
        text = path.read_text()
        if path.name == "invalid.mlir":
            chunks = text.split("// -----")[1:]
            yield f"{path} is rejected", all(map(is_rejected_for_its_reason, chunks))
        else:
            yield f"{path} round-trips", round_trips(text)
        if path.name == "gather_basic.mlir":
            verdicts = {check(text, each).verdict for each in stages(text, capacity=32)}
            yield f"{path} is proved at each stage", verdicts == {"proved"}


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    results = dict(checks(parser.parse_args().folder))
    for claim, holds in results.items():
        print("ok  " if holds else "FAIL", claim)
    return 0 if results and all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
