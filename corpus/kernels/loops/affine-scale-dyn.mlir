// Scales a buffer of any size in place.
func.func @affine_scale_dyn(%a: memref<?x?xf32>, %scale: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %a, %c0 : memref<?x?xf32>
  %columns = memref.dim %a, %c1 : memref<?x?xf32>
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to %columns {
      %x = affine.load %a[%i, %j] : memref<?x?xf32>
      %scaled = arith.mulf %x, %scale : f32
      affine.store %scaled, %a[%i, %j] : memref<?x?xf32>
    }
  }
  return
}
