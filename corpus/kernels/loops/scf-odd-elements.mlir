// Copies every other element, from a shifted index.
func.func @scf_odd_elements(%a: memref<12xf32>, %out: memref<12xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c9 = arith.constant 9 : index
  scf.for %i = %c0 to %c9 step %c2 {
    %at = arith.addi %i, %c1 : index
    %x = memref.load %a[%at] : memref<12xf32>
    memref.store %x, %out[%at] : memref<12xf32>
  }
  return
}
