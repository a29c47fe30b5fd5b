// A convolution of buffers.
func.func @conv2d_memref(%image: memref<5x5xf32>, %window: memref<2x2xf32>, %out: memref<4x4xf32>) {
  linalg.conv_2d {root}
      ins(%image, %window : memref<5x5xf32>, memref<2x2xf32>)
      outs(%out : memref<4x4xf32>)
  return
}
