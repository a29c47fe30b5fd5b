"""Changes to a float that its own value hides, and that a later op or trip brings to light."""

import pytest

from mlir_validator import validate
from support.needs import need_tool

FLIPS_A_NAN = """%nan = arith.cmpf uno, %old, %old : f32
  %negated = arith.negf %old : f32
  %new = arith.select %nan, %negated, %old : f32"""
KEEPS = """%negated = arith.negf %old : f32
  %new = arith.negf %negated : f32"""
COPIES = "%new = arith.bitcast %old : f32 to f32"
TIMES_ONE = """%one = arith.constant 1.0 : f32
  %new = arith.mulf %old, %one : f32"""
WIDENS = """%wide = arith.extf %old : f32 to f64
  %new = arith.truncf %wide : f64 to f32"""
MAXIMUM = "%new = arith.maximumf %old, %old : f32"

IN_MEMORY = """func.func @f(%A: memref<f32>, %B: memref<?xi32>, %n: index) {
  affine.for %i = 0 to %n {
    %old = affine.load %A[] : memref<f32>
    %bits = arith.bitcast %old : f32 to i32
    affine.store %bits, %B[%i] : memref<?xi32>
    STEP
    affine.store %new, %A[] : memref<f32>
  }
  return
}"""
CARRIED = """func.func @f(%x: f32, %start: i32, %n: index) -> i32 {
  %r:2 = affine.for %i = 0 to %n iter_args(%old = %x, %sum = %start) -> (f32, i32) {
    %bits = arith.bitcast %old : f32 to i32
    %more = arith.addi %sum, %bits : i32
    STEP
    affine.yield %new, %more : f32, i32
  }
  return %r#1 : i32
}"""


def verdict(source, target):
    need_tool("mlir-opt-22")
    return validate(source, target, method="prove", may_alias=False).verdict


@pytest.mark.parametrize("loop", [IN_MEMORY, CARRIED], ids=["in memory", "carried"])
@pytest.mark.parametrize(
    ("step", "expected"),
    [(KEEPS, "proved"), *((x, "unknown") for x in (FLIPS_A_NAN, TIMES_ONE, WIDENS, MAXIMUM))],
    ids=["keeps", "flips", "times one", "widens", "maximum"],
)
def test_a_nan_whose_bits_the_next_trip_reads_must_not_change(loop, step, expected):
    assert verdict(loop.replace("STEP", COPIES), loop.replace("STEP", step)) == expected


def test_a_nan_may_change_if_nothing_reads_its_bits():
    loop = IN_MEMORY.replace("arith.bitcast", "arith.fptosi")
    assert verdict(loop.replace("STEP", COPIES), loop.replace("STEP", FLIPS_A_NAN)) == "proved"


def test_a_truncation_may_contract_with_the_extension_of_the_next_trip():
    loop = """func.func @f(%A: memref<f16>, %x: f32, %n: index) {
      affine.for %i = 0 to %n {
        %old = affine.load %A[] : memref<f16>
        %wide = arith.extf %old FLAG : f16 to f32
        %product = arith.mulf %wide, %x : f32
        %new = arith.truncf %product FLAG : f32 to f16
        affine.store %new, %A[] : memref<f16>
      }
      return
    }"""
    exact, fusing = (loop.replace("FLAG", flag) for flag in ("", "fastmath<contract>"))
    assert verdict(exact, fusing) == "unknown"
    assert verdict(fusing, exact) == "proved"


def test_the_bits_of_a_constant_nan_stay_open_behind_a_select():
    picks = """func.func @f(%x: f32, %c: i1) -> i32 {
      %k = arith.constant NUMBER : f32
      %picked = arith.select %c, %k, %x : f32
      %bits = arith.bitcast %picked : f32 to i32
      return %bits : i32
    }"""

    def pair(*numbers):
        return (picks.replace("NUMBER", number) for number in numbers)

    assert verdict(*pair("0x7FC00000", "0xFFC00000")) == "unknown"
    source, target = pair("1.0", "1.0")
    assert verdict(source, target.replace("return", "%y = arith.negf %x : f32\nreturn")) == "proved"


@pytest.mark.parametrize(
    "step",
    [
        "%new = arith.constant 0x{}FC00000 : f32",
        "%k = arith.constant 0x{}FC00000 : i32\n%new = arith.bitcast %k : i32 to f32",
        "%k = arith.constant dense<0x{}FC00000> : vector<f32>\n"
        "%new = vector.extract %k[] : f32 from vector<f32>",
    ],
    ids=["scalar", "from bits", "dense"],
)
def test_the_bits_of_a_constant_nan_stay_open_in_the_next_trip(step):
    assert verdict(*(CARRIED.replace("STEP", step.format(sign)) for sign in "7F")) == "unknown"


@pytest.mark.parametrize(("read", "expected"), [("%loaded", "unknown"), ("%x", "proved")])
def test_a_constant_nan_may_come_back_from_memory_but_not_as_an_argument(read, expected):
    text = """func.func @f(%A: memref<f32>, %B: memref<f32>, %x: f32) -> i32 {
      %k = arith.constant 0xSIGNFC00000 : f32
      memref.store %k, %A[] : memref<f32>
      %loaded = memref.load %B[] : memref<f32>
      %bits = arith.bitcast READ : f32 to i32
      return %bits : i32
    }""".replace("READ", read)
    pair = (text.replace("SIGN", sign) for sign in "7F")
    assert validate(*pair, method="prove").verdict == expected


@pytest.mark.parametrize(("other", "expected"), [("i32", "unknown"), ("f32", "proved")])
def test_an_overlapping_buffer_of_another_type_may_read_a_constant_nan(other, expected):
    text = """func.func @f(%A: memref<f32>, %B: memref<OTHER>) -> OTHER {
      %k = arith.constant 0xSIGNFC00000 : f32
      memref.store %k, %A[] : memref<f32>
      %loaded = memref.load %B[] : memref<OTHER>
      return %loaded : OTHER
    }""".replace("OTHER", other)
    assert validate(*(text.replace("SIGN", sign) for sign in "7F")).verdict == expected
