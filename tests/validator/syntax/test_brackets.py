import pytest

from mlir_validator.syntax.grammar.brackets import closing, split_commas


@pytest.mark.parametrize(
    "text",
    [
        '{a = "}\\"}", b = [(1)]}',
        "{ // }\n}",
        "(d0 >= 0, a < b)",
        "<(d0) -> (d0), affine_set<(d0) : (d0 >= 0, d0 <= 3)>>",
    ],
)
def test_a_bracket_finds_its_partner(text):
    assert closing(f"x{text})]}}>", 1) == 1 + len(text)
    assert closing(text[:-1], 0) is None


def test_a_pipeline_splits_at_its_outermost_commas():
    passes = ["a{sizes=1,2}", "func.func(b,c)", "d{path=x//y}", 'e{name="}, "}']
    assert split_commas(", ".join(passes) + ",") == passes
