// verdict: unknown
memref.global "private" @g : memref<i32> = dense<7>
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %g = memref.get_global @g : memref<i32>
  %m = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %g) -> memref<i32> { scf.yield %a : memref<i32> }
  %v = memref.load %m[] : memref<i32>
  return %v : i32 }
// -----
memref.global "private" @g : memref<i32> = dense<7>
func.func @f() -> i32 {
  %i7 = arith.constant 7 : i32
  return %i7 : i32 }
