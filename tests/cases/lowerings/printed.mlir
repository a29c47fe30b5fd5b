func.func private @printMemrefF32(memref<*xf32>)
func.func @printed(%row: memref<4xf32>, %n: index) {
  %one = arith.constant 1.0 : f32
  %table = memref.alloc(%n) : memref<?x3xf32>
  linalg.fill ins(%one : f32) outs(%table : memref<?x3xf32>)
  %first = memref.cast %row : memref<4xf32> to memref<*xf32>
  %second = memref.cast %table : memref<?x3xf32> to memref<*xf32>
  call @printMemrefF32(%first) : (memref<*xf32>) -> ()
  call @printMemrefF32(%second) : (memref<*xf32>) -> ()
  return
}
