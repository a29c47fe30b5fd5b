// verdict: unsupported
memref.global "private" @g : memref<i32> = dense<0>
func.func private @ext()
func.func @inc() -> i32 {
  %i1 = arith.constant 1 : i32
  %g = memref.get_global @g : memref<i32>
  %v = memref.load %g[] : memref<i32>
  %w = arith.addi %v, %i1 : i32
  memref.store %w, %g[] : memref<i32>
  return %v : i32 }
// -----
memref.global "private" @g : memref<i32> = dense<0>
func.func private @ext()
func.func @inc() -> i32 {
  %i1 = arith.constant 1 : i32
  %g = memref.get_global @g : memref<i32>
  %v = memref.load %g[] : memref<i32>
  %w = arith.addi %v, %i1 : i32
  memref.store %w, %g[] : memref<i32>
  return %v : i32 }
func.func @reset() {
  %i7 = arith.constant 7 : i32
  %g = memref.get_global @g : memref<i32>
  memref.store %i7, %g[] : memref<i32>
  return }
