// verdict: unsupported
module @a { memref.global @g : memref<i32> = dense<0>
func.func @set() {
  %i2 = arith.constant 2 : i32
  %g = memref.get_global @g : memref<i32>
  memref.store %i2, %g[] : memref<i32>
  return } }
memref.global @g : memref<i32>
func.func private @set()
func.func @f() -> i32 {
  %i1 = arith.constant 1 : i32
  %g = memref.get_global @g : memref<i32>
  memref.store %i1, %g[] : memref<i32>
  func.call @set() : () -> ()
  %v = memref.load %g[] : memref<i32>
  return %v : i32 }
// -----
module @a { memref.global @g : memref<i32> = dense<0>
func.func @set() {
  %i2 = arith.constant 2 : i32
  %g = memref.get_global @g : memref<i32>
  memref.store %i2, %g[] : memref<i32>
  return } }
memref.global @g : memref<i32>
func.func private @set()
func.func @f() -> i32 {
  %i1 = arith.constant 1 : i32
  %g = memref.get_global @g : memref<i32>
  memref.store %i1, %g[] : memref<i32>
  func.call @set() : () -> ()
  %v = memref.load %g[] : memref<i32>
  return %i1 : i32 }
