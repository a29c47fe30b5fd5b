// An aligned buffer is not aligned at its second element.
// verdict: counterexample
func.func @f() -> i32 {
  %c1_i32 = arith.constant 1 : i32
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<4xi32>
  %subview = memref.subview %alloc[1] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1], offset: 1>>
  return %c1_i32 : i32
}
// -----
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %c1_i32 = arith.constant 1 : i32
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<4xi32>
  %subview = memref.subview %alloc[1] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1], offset: 1>>
  %assume_align = memref.assume_alignment %subview, 64 : memref<3xi32, strided<[1], offset: 1>>
  memref.store %c1_i32, %assume_align[%c0] : memref<3xi32, strided<[1], offset: 1>>
  %0 = memref.load %assume_align[%c0] : memref<3xi32, strided<[1], offset: 1>>
  return %0 : i32
}
