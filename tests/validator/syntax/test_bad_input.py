import subprocess

import pytest

from mlir_encodings.errors import InvalidInput, Unsupported
from mlir_validator.syntax import Program, Text, limits, load_text, read_programs, split_chunks
from support.needs import need_tool
from support.reading import read_without_mlir

GOOD = "func.func @f(%a: i8) -> i8 {\n  return %a : i8\n}\n"


@pytest.mark.parametrize(
    "line",
    [
        "%b = arith.addi %a, %missing : i8",
        "%b = arith.addi %a, %a : i16",
        "%b = arith.addf %a, %a : i8",
        "%b = arith.addi %a, %b : i8",
        "%b = arith.addi %a, %a overflow<wrap> : i8",
        "%b = arith.extsi %a : i8 to i4",
        "%b = arith.constant 256 : i8",
        "%b = arith.constant dense<[1, 2]> : tensor<3xi8>",
        "%a = arith.constant 1 : i8",
        "%b:2 = arith.constant 1 : i8",
        "%b = arith.addi %a, %a#1 : i8",
        "scf.execute_region { cf.br ^nowhere }",
        "scf.execute_region { cf.br ^b ^b: scf.yield ^b: scf.yield }",
        "%b = func.call @absent() : () -> i8",
        '%b = "test.unclosed() : () -> i8 and a good deal more text on the line',
    ],
)
def test_an_invalid_op_is_an_error_on_its_line(read, line):
    with pytest.raises(InvalidInput) as caught:
        read(GOOD.replace("  return", f"{line}\n  return"))
    assert str(caught.value).startswith("input.mlir:2:")


def test_a_wrong_return_type_is_an_error(read):
    with pytest.raises(InvalidInput, match=r"input\.mlir:2:"):
        read(GOOD.replace("-> i8", "-> i16"))


def test_a_value_must_dominate_its_uses(read):
    text = """func.func @f(%c: i1) -> i1 {
      cf.cond_br %c, ^one, ^two
    ^one:
      %x = arith.constant true
      cf.br ^two
    ^two:
      return %x : i1 }"""
    with pytest.raises(InvalidInput, match=r"input\.mlir:7:"):
        read(text)
    assert read(text.replace("^one, ^two", "^one, ^one")).name == "builtin.module"


def test_one_bad_text_does_not_spoil_a_batch():
    contents = [GOOD, "\n\nnonsense", "// -----\n" + GOOD, "// only a comment", "module {"]
    texts = [Text(f"{at}.mlir", content) for at, content in enumerate(contents)]
    outcomes = read_programs(texts, [need_tool("mlir-opt-22")])
    assert [isinstance(each, Program) for each in outcomes] == [True, False, True, False, False]
    assert str(outcomes[1]).startswith("1.mlir:3:1:")
    assert outcomes[2].module.body().ops[0].location.line == 2


def test_a_reader_that_crashes_is_passed_over(tmp_path):
    tool = tmp_path / "crashing-opt"
    tool.write_text("#!/bin/sh\nkill -SEGV $$\n")
    tool.chmod(0o755)
    outcomes = read_programs([Text("a", GOOD), Text("b", GOOD)], [str(tool)])
    assert all(isinstance(outcome, Program) for outcome in outcomes)


def test_an_unknown_custom_form_says_how_to_get_a_reader():
    (error,) = read_without_mlir("func.func @f() {\n  acme.frobnicate 3\n  return }")
    assert str(error).startswith("input.mlir:2:3:")
    assert "install an mlir-opt" in error.message


ALIAS_BOMB = "#a0 = [1]\n" + "".join(f"#a{n + 1} = [#a{n}, #a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        ("module {" * 1000, InvalidInput, "nests"),
        ("func.func private @f(" + "tuple<" * 1000 + ")", InvalidInput, "nests"),
        (ALIAS_BOMB, InvalidInput, "aliases expand"),
        ("func.func private @f(tensor<2xi4097>)", Unsupported, "wider than"),
        (f"%c = arith.constant {'9' * 10**5} : i8", Unsupported, "an integer of more"),
        (f"#m = affine_map<(d) -> ({'d + ' * 1000} d)>", Unsupported, "operators deep"),
    ],
    ids=["regions", "types", "aliases", "width", "digits", "affine"],
)
def test_limits(read, text, kind, message):
    with pytest.raises(kind, match=message):
        read(text)


def test_what_is_within_the_limits_is_read(read):
    text = "module {" * 126 + "func.func private @i9999(i4096)" + "}" * 126
    assert len(list(read(text).walk())) == 127


@pytest.mark.parametrize(
    ("data", "message"), [(b" \n", "empty"), (b"\x7fELF\0\1", "binary"), (b"x" * 99, "larger")]
)
def test_unusable_files(tmp_path, monkeypatch, data, message):
    monkeypatch.setattr(limits, "FILE_BYTES", 64)
    (tmp_path / "a file.mlir").write_bytes(data)
    with pytest.raises(InvalidInput, match=message):
        load_text(tmp_path / "a file.mlir")


def test_missing_files_and_directories(tmp_path):
    with pytest.raises(InvalidInput, match="no such file"):
        load_text(tmp_path / "absent")
    with pytest.raises(InvalidInput, match="directory"):
        load_text(tmp_path)


def test_bytecode(tmp_path, monkeypatch):
    path = tmp_path / "a.mlirbc"
    argv = [need_tool("mlir-opt-22"), "--emit-bytecode", "-o", path]
    subprocess.run(argv, input=GOOD.encode(), check=True)
    assert "func.func @f" in load_text(path).content
    monkeypatch.setattr("mlir_validator.syntax.texts.normalisers", list)
    with pytest.raises(InvalidInput, match="needs an mlir-opt"):
        load_text(path)


def test_chunks_keep_their_line_numbers():
    chunks = split_chunks(Text("a", "one\n// -----\ntwo\n// ------ no\n// -----\r\nthree"))
    assert [chunk.content.split("\n").index(word) for chunk, word in
            zip(chunks, ["one", "two", "three"], strict=True)] == [0, 2, 5]  # fmt: skip
