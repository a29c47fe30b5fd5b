func.func @stencil(%a: memref<?x16xi32>, %b: memref<?x16xi32>, %n: index) {
  affine.for %i = 1 to %n {
    affine.for %j = 1 to 15 {
      %x = affine.load %a[%i - 1, %j + 1] : memref<?x16xi32>
      %y = affine.load %a[%i, 15 - %j] : memref<?x16xi32>
      %s = arith.subi %x, %y : i32
      affine.store %s, %b[%i, %j - 1] : memref<?x16xi32>
    }
  }
  return
}
