// Squares into a temporary, then takes differences of neighbours.
func.func @affine_stencil(%a: memref<8xi32>, %out: memref<7xi32>) {
  %squares = memref.alloca() : memref<8xi32>
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<8xi32>
    %square = arith.muli %x, %x : i32
    affine.store %square, %squares[%i] : memref<8xi32>
  }
  affine.for %i = 1 to 8 {
    %left = affine.load %squares[%i - 1] : memref<8xi32>
    %right = affine.load %squares[%i] : memref<8xi32>
    %step = arith.subi %right, %left : i32
    affine.store %step, %out[%i - 1] : memref<7xi32>
  }
  return
}
