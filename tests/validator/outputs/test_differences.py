from mlir_validator.outputs.differences import difference


def changed(before, after):
    return [(row.kind, row.text) for row in difference(before, after) if row.kind != "same"]


def test_values_that_are_numbered_anew_are_no_change():
    before = "%0 = a %x\n%1 = dead\n%2 = b %0, %x\nreturn %2"
    assert changed(before, "%0 = a %x\n%1 = b %0, %x\nreturn %1") == [("removed", "%1 = dead")]


def test_other_operands_are_a_change():
    before = "%0 = a %x\n%1 = b %0, %x\nreturn %1"
    after = before.replace("%0, %x", "%x, %0")
    assert changed(before, after) == [("removed", "%1 = b %0, %x"), ("added", "%1 = b %x, %0")]


def test_distant_lines_are_left_out():
    before = "\n".join(f"op{number}" for number in range(30))
    rows = difference(before, before.replace("op15", "new"))
    assert [row.kind for row in rows] == [
        "gap", *["same"] * 3, "removed", "added", *["same"] * 3, "gap",
    ]  # fmt: skip
