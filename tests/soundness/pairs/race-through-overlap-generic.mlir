// The points of a short parallel op race if its operands overlap.
// verdict: counterexample
func.func @f(%a: memref<2xi2>, %b: memref<2xi2>) -> () {
  %1 = arith.constant 2 : index
  %2 = arith.constant 0 : index
  %3 = arith.constant 1 : index
  scf.for %0 = %2 to %1 step %3 {
    %4 = memref.load %a[%0] : memref<2xi2>
    %5 = memref.load %b[%0] : memref<2xi2>
    memref.store %4, %b[%0] : memref<2xi2>
  }
  return
}
// -----
func.func @f(%a: memref<2xi2>, %b: memref<2xi2>) -> () {
  linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%a : memref<2xi2>) outs(%b : memref<2xi2>) {
    ^bb0(%0: i2, %1: i2):
    linalg.yield %0 : i2
  }
  return
}
