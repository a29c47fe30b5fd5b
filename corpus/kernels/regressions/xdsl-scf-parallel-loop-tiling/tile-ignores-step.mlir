// Seen in xdsl-opt 0.75.0: The inner loop of a tile ends at the tile size, not at the tile size
// times the step, so iterations are lost.
func.func @f(%out: memref<24xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c24 = arith.constant 24 : index
  "scf.parallel"(%c0, %c24, %c3) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({
  ^bb0(%i: index):
    memref.store %x, %out[%i] : memref<24xi32>
    scf.reduce
  }) : (index, index, index) -> ()
  func.return
}
