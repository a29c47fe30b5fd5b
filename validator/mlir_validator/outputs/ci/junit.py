"""JUnit XML: a suite for each transform, and a case for each entry.

Jenkins's xUnit plug-in rejects a file with any attribute that its schema does not list.
"""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mlir_validator.outputs.ci import findings
from mlir_validator.outputs.printable import printable
from mlir_validator.verdicts.gate import EntryResult, GateReport, Standing

_STORY_CHARACTERS = 20_000
_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(report: GateReport) -> str:
    suites: dict[str, list[Element]] = defaultdict(list)
    for entry in report.entries:
        suites[printable(entry.transform)].append(_case(entry))
    if findings.fails_as_a_whole(report):
        case = Element("testcase", name="gate", classname="mlir-validate", time="0")
        SubElement(case, "failure", message=findings.conclusion(report))
        suites["mlir-validate"].append(case)
    root = Element("testsuites", name="mlir-validate", time=f"{report.seconds:.3f}")
    for name, cases in sorted(suites.items()):
        seconds = sum(float(case.attrib["time"]) for case in cases)
        SubElement(root, "testsuite", name=name, time=f"{seconds:.3f}").extend(cases)
    for element in (root, *root):
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    del root.attrib["skipped"]
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, "unicode")}\n'


def _case(entry: EntryResult) -> Element:
    case = Element(
        "testcase",
        name=printable(entry.id),
        classname=printable(entry.transform),
        time=f"{entry.seconds:.3f}",
    )
    message = findings.headline(entry)
    places = findings.places_of(entry).values() or [findings.place_of(entry)]
    where = printable(", ".join(f"{place.path.as_posix()}:{place.line}" for place in places))
    story = f"{findings.story(entry, _STORY_CHARACTERS)}\n\nThe source: {where}".lstrip("\n")
    if entry.fails:
        tag = "error" if entry.standing == Standing.BROKEN else "failure"
        SubElement(case, tag, message=message, type=str(entry.standing)).text = story
    elif findings.is_skipped(entry):
        SubElement(case, "skipped", message=message).text = story
    else:
        SubElement(case, "system-out").text = message
    return case
