// Seen in mlir-opt 22.1.8: scf.parallel fusion looks only at memref.load/store, so it fuses across
// a dependence carried by vector.load.
func.func @f(%a: memref<3xi32>, %b: memref<2xi32>, %v: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    memref.store %v, %a[%i] : memref<3xi32>
    scf.reduce
  }
  scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    %n = arith.addi %i, %c1 : index
    %w = vector.load %a[%n] : memref<3xi32>, vector<1xi32>
    vector.store %w, %b[%i] : memref<2xi32>, vector<1xi32>
    scf.reduce
  }
  return
}
