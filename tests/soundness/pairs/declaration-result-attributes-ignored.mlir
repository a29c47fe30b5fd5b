// verdict: proved
func.func private @ext() -> (memref<4xi32> {llvm.align = 64 : i64})
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %m = func.call @ext() : () -> memref<4xi32>
  %v = memref.load %m[%c0] : memref<4xi32>
  return %v : i32 }
// -----
func.func private @ext() -> (memref<4xi32> {llvm.align = 64 : i64})
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %m = func.call @ext() : () -> memref<4xi32>
  %n = memref.assume_alignment %m, 64 : memref<4xi32>
  %v = memref.load %n[%c0] : memref<4xi32>
  return %v : i32 }
