func.func @bytes(%v: f32, %i: index) -> f32 {
  %b = memref.alloc() : memref<64xi8>
  %c16 = arith.constant 16 : index
  %w = memref.view %b[%c16][] : memref<64xi8> to memref<2x4xf32>
  linalg.fill ins(%v : f32) outs(%w : memref<2x4xf32>)
  %x = memref.load %w[%i, %i] : memref<2x4xf32>
  return %x : f32
}
