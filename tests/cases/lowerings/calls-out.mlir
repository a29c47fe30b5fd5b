func.func private @outside(memref<?xf32>) -> memref<4xf32>
func.func @calls_out(%n: index, %v: f32, %i: index) -> f32 {
  %s = memref.alloca(%n) : memref<?xf32>
  linalg.fill ins(%v : f32) outs(%s : memref<?xf32>)
  %r = func.call @outside(%s) : (memref<?xf32>) -> memref<4xf32>
  %x = memref.load %r[%i] : memref<4xf32>
  return %x : f32
}
