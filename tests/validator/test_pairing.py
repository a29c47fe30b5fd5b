from mlir_validator import validate
from mlir_validator.pairing import MADE_PRIVATE
from support.command_line import FLAGGED, PLAIN


def private(text):
    return text.replace("func.func", "func.func private")


def test_a_function_made_private_is_checked_with_a_warning():
    for target, verdict in (PLAIN, "proved"), (FLAGGED, "counterexample"):
        [function] = validate(PLAIN, private(target)).functions
        assert (function.verdict, MADE_PRIVATE in function.warnings) == (verdict, True)


def test_no_warning_if_no_caller_is_shut_out():
    for source, target in (private(PLAIN), private(PLAIN)), (private(PLAIN), PLAIN):
        assert MADE_PRIVATE not in validate(source, target).functions[0].warnings
