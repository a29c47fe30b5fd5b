"""Loops whose accesses go through index data, or read what an earlier iteration left."""

import pytest

from support.ktdp.verdicts import check

CONSTANTS = "".join(f"%c{n} = arith.constant {n} : index\n" for n in (0, 1, 64, 100))
TABLE, ROWS = "memref<200xf32>", "memref<64xindex>"


def function(body):
    return f"func.func @f(%t: {TABLE}, %rows: {ROWS}) {{\n{CONSTANTS}{body}\nreturn\n}}"


def loop(body):
    return f"scf.for %i = %c0 to %c64 step %c1 {{\n{body}\n}}\n"


def gathered_first(readable):
    """Reads all it needs from the front of the table, and only then writes from 100 on."""
    front = f"memref<{readable}xf32, strided<[1]>>"
    return function(
        f"%front = memref.subview %t[0] [{readable}] [1] : {TABLE} to {front}\n"
        "%kept = memref.alloca() : memref<64xf32>\n"
        + loop(
            f"%r = memref.load %rows[%i] : {ROWS}\n%v = memref.load %front[%r] : {front}\n"
            "memref.store %v, %kept[%i] : memref<64xf32>"
        )
        + loop(
            "%v = memref.load %kept[%i] : memref<64xf32>\n%at = arith.addi %i, %c100 : index\n"
            f"memref.store %v, %t[%at] : {TABLE}"
        )
    )


INTERLEAVED = function(
    loop(
        f"%r = memref.load %rows[%i] : {ROWS}\n%v = memref.load %t[%r] : {TABLE}\n"
        f"%at = arith.addi %i, %c100 : index\nmemref.store %v, %t[%at] : {TABLE}"
    )
)


@pytest.mark.parametrize(("readable", "proved"), [(100, True), (101, False)])
def test_the_sources_bounds_keep_a_gather_from_its_own_writes(readable, proved):
    report = check(gathered_first(readable), INTERLEAVED, method="prove", may_alias=False)
    assert (report.verdict == "proved") == proved
    assert proved or "an earlier one wrote" in report.reason


def cached(when, row="%c0"):
    """Copies one element to 64 others, and fetches it only in the iteration `when`."""
    return function(
        "%cell = memref.alloca() : memref<f32>\n"
        + loop(
            f"%now = arith.cmpi eq, %i, {when} : index\n"
            f"scf.if %now {{\n%x = memref.load %t[{row}] : {TABLE}\n"
            "memref.store %x, %cell[] : memref<f32>\n}\n"
            "%v = memref.load %cell[] : memref<f32>\n%at = arith.addi %i, %c100 : index\n"
            f"memref.store %v, %t[%at] : {TABLE}"
        )
    )


@pytest.mark.parametrize(
    ("target", "proved"),
    [
        (cached("%c0"), True),
        (cached("%c0", "%i"), True),
        (cached("%c1"), False),
        (cached("%i", "%i"), False),
    ],
)
def test_a_loop_reads_what_one_earlier_iteration_left(target, proved):
    assert (check(cached("%i"), target, method="prove").verdict == "proved") == proved
