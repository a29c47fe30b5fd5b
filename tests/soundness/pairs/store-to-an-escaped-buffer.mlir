// The outside keeps a heap buffer that it was handed.
// verdict: counterexample
func.func private @e(memref<4xi32>)
func.func @f() {
  %c0 = arith.constant 0 : index
  %c1_i32 = arith.constant 1 : i32
  %alloc = memref.alloc() : memref<4xi32>
  call @e(%alloc) : (memref<4xi32>) -> ()
  memref.store %c1_i32, %alloc[%c0] : memref<4xi32>
  return
}
// -----
func.func private @e(memref<4xi32>)
func.func @f() {
  %c0 = arith.constant 0 : index
  %c2_i32 = arith.constant 2 : i32
  %alloc = memref.alloc() : memref<4xi32>
  call @e(%alloc) : (memref<4xi32>) -> ()
  memref.store %c2_i32, %alloc[%c0] : memref<4xi32>
  return
}
