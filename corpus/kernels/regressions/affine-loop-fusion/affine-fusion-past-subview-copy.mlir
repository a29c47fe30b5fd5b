// Seen in mlir-opt 22.1.8: Fusion moves a fill loop past a memref.copy that writes the same buffer
// through a subview.
func.func @f(%x: memref<2xi32>, %out: memref<4xi32>, %pad: i32) {
  %buf = memref.alloc() : memref<4xi32>
  affine.for %i = 0 to 4 {
    affine.store %pad, %buf[%i] : memref<4xi32>
  }
  %mid = memref.subview %buf[1] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 1>>
  memref.copy %x, %mid : memref<2xi32> to memref<2xi32, strided<[1], offset: 1>>
  affine.for %i = 0 to 4 {
    %v = affine.load %buf[%i] : memref<4xi32>
    affine.store %v, %out[%i] : memref<4xi32>
  }
  return
}
