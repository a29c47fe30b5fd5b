// A load whose value is not used can still race.
// verdict: counterexample
func.func @f(%x: i2, %a: memref<2xi2>, %b: memref<2xi2>) -> () {
  %1 = arith.constant 2 : index
  %2 = arith.constant 0 : index
  %3 = arith.constant 1 : index
  scf.parallel (%0) = (%2) to (%1) step (%3) {
    %4 = memref.load %a[%0] : memref<2xi2>
  }
  scf.parallel (%5) = (%2) to (%1) step (%3) {
    memref.store %x, %b[%5] : memref<2xi2>
  }
  return
}
// -----
func.func @f(%x: i2, %a: memref<2xi2>, %b: memref<2xi2>) -> () {
  %1 = arith.constant 2 : index
  %2 = arith.constant 0 : index
  %3 = arith.constant 1 : index
  scf.parallel (%0) = (%2) to (%1) step (%3) {
    %4 = memref.load %a[%0] : memref<2xi2>
    memref.store %x, %b[%0] : memref<2xi2>
  }
  return
}
