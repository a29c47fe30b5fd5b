// Seen in mlir-opt 22.1.8: Fusion lets the consumer overwrite an element that later producer
// iterations still read.
func.func @f(%x: memref<3xi32>, %tmp: memref<3xi32>) {
  affine.for %i = 0 to 3 {
    %head = affine.load %x[0] : memref<3xi32>
    %twice = arith.addi %head, %head : i32
    affine.store %twice, %tmp[%i] : memref<3xi32>
  }
  affine.for %i = 0 to 3 {
    %v = affine.load %tmp[%i] : memref<3xi32>
    affine.store %v, %x[%i] : memref<3xi32>
  }
  return
}
