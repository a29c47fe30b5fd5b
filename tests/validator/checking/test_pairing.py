from mlir_validator import validate
from support.command_line import FLAGGED, PLAIN


def private(text):
    return text.replace("func.func", "func.func private")


def test_a_public_function_must_stay_public():
    report = validate(PLAIN, private(PLAIN))
    assert report.verdict == "error"
    assert "no public function @f" in report.reason


def test_a_private_function_that_nothing_calls_is_paired():
    for target, verdict in (PLAIN, "proved"), (FLAGGED, "counterexample"):
        for visible in private(target), target:
            assert validate(private(PLAIN), visible).verdict == verdict
