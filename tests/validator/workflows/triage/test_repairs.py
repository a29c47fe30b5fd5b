from mlir_validator.system.processes import run_process
from support.findings import finding_of, function, tiled_copy
from support.needs import need_tool


def changed_lines(repair):
    return [line[1:].strip() for line in repair.diff.splitlines()[2:] if line[0] == "+"]


def test_only_the_flags_at_fault_are_dropped():
    def program(first, second):
        return function(
            "(%a: i8, %b: i8) -> i8",
            f"%s = arith.addi %a, %b overflow<{first}> : i8",
            f"%p = arith.muli %s, %b overflow<{second}> : i8",
            "return %p : i8",
        )

    [repair] = finding_of(program("nsw", "nuw"), program("nsw, nuw", "nuw")).repairs
    assert repair.summary == "drop nuw on line 2"
    assert changed_lines(repair) == ["%s = arith.addi %a, %b overflow<nsw> : i8"]


def test_dropping_a_flag_is_not_offered_when_the_value_is_wrong_too():
    source = function("(%a: i8, %b: i8) -> i8", "%s = arith.addi %a, %b : i8", "return %s : i8")
    assert (
        finding_of(source, source.replace("addi %a, %b", "subi %a, %b overflow<nsw>")).repairs == ()
    )


def test_the_right_neutral_element():
    signature = "(%v: vector<2xi8>, %a: i8) -> i8"
    reduced = "%r = vector.reduction <minsi>, {}, %a : vector<2xi8> into i8", "return %r : i8"
    source = function(signature, reduced[0].format("%v"), reduced[1])
    target = function(
        signature,
        "%start = arith.constant dense<0> : vector<2xi8>",
        "%lanes = arith.minsi %start, %v : vector<2xi8>",
        reduced[0].format("%lanes"),
        reduced[1],
    )
    [repair] = finding_of(source, target).repairs
    assert changed_lines(repair) == ["%start = arith.constant dense<127> : vector<2xi8>"]


def test_the_carried_value_in_place_of_the_original():
    [repair] = finding_of(tiled_copy(), tiled_copy(destination="%out")).repairs
    assert (repair.kind, repair.target) == ("carried value", tiled_copy())


def test_the_loops_result_in_place_of_the_original():
    found = finding_of(tiled_copy(), tiled_copy().replace("return %r", "return %out"))
    assert [repair.target for repair in found.repairs] == [tiled_copy()]
    assert found.blame.op.name == "func.return"


def test_the_carried_value_of_an_inner_loop():
    def nest(destination):
        return function(
            "(%first: i8, %x: i8) -> i8",
            *(f"%c{n} = arith.constant {n} : index" for n in range(3)),
            "%r = scf.for %i = %c0 to %c2 step %c1 iter_args(%outer = %first) -> (i8) {",
            "%s = scf.for %j = %c0 to %c2 step %c1 iter_args(%inner = %outer) -> (i8) {",
            f"%t = arith.addi {destination}, %x : i8",
            "scf.yield %t : i8 }",
            "scf.yield %s : i8 }",
            "return %r : i8",
        )

    found = finding_of(nest("%inner"), nest("%first"))
    [repair] = found.repairs
    assert repair.target.split() == nest("%inner").split()
    # The target's own layout is not the printer's, so it is printed again for the diff to apply.
    assert repair.target == found.target.text.content.replace("addi %first", "addi %inner")
    assert changed_lines(repair) == ["%t = arith.addi %inner, %x : i8"]


def test_a_target_that_mlir_opt_printed_keeps_its_text():
    source = function(
        "(%x: tensor<2xi8>, %o: tensor<i8>) -> tensor<i8>",
        "%r = linalg.reduce ins(%x : tensor<2xi8>) outs(%o : tensor<i8>) dimensions = [0]",
        "(%a: i8, %b: i8) { %d = arith.addi %a, %a : i8",
        "%s = arith.addi %d, %b : i8 linalg.yield %s : i8 }",
        "return %r : tensor<i8>",
    )
    wrong = source.replace("%a, %a", "%a, %a overflow<nsw>")
    printed = run_process([need_tool("mlir-opt-22")], wrong, 60).stdout
    found = finding_of(source, printed)
    assert found.target.text.content.split() == printed.split()
    assert [r.target for r in found.repairs] == [
        found.target.text.content.replace(" overflow<nsw>", "")
    ]


def test_a_misplaced_read_is_blamed_on_the_slice():
    found = finding_of(tiled_copy(), tiled_copy(offset="%c0"))
    assert (found.blame.op.name, found.blame.op.location.line) == ("tensor.extract_slice", 6)
    assert found.blame.origin.name == "tensor.extract_slice"
    assert found.repairs == ()
