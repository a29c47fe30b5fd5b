memref.global "private" constant @table : memref<2xi8> = dense<[1, 2]> {alignment = 64 : i64}
memref.global @scratch : memref<2xi8> = uninitialized
memref.global "private" @external : memref<2xi8>
func.func @tensors(%t: tensor<?x4xf32>, %n: index, %x: f32, %s: tensor<1xindex>, %i: tensor<2x1xindex>, %q: tensor<4x4xf32>) {
  %0 = tensor.concat dim(0) %t, %t : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x4xf32>
  %1 = tensor.expand_shape %t [[0], [1, 2]] output_shape [%n, 2, 2] : tensor<?x4xf32> into tensor<?x2x2xf32>
  %2 = tensor.collapse_shape %t [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %3 = tensor.reshape %t(%s) : (tensor<?x4xf32>, tensor<1xindex>) -> tensor<?xf32>
  %4 = tensor.splat %x[%n] : tensor<?xf32>
  %5 = tensor.pad %t nofold low[%n, 0] high[1, %n] {
  ^bb0(%a: index, %b: index):
    tensor.yield %x : f32
  } {test.note} : tensor<?x4xf32> to tensor<?x?xf32>
  %6 = tensor.insert %x into %t[%n, %n] : tensor<?x4xf32>
  %7 = tensor.bitcast %t : tensor<?x4xf32> to tensor<?x4xi32>
  %8 = tensor.cast %t : tensor<?x4xf32> to tensor<*xf32>
  %9 = tensor.rank %8 : tensor<*xf32>
  %10 = tensor.gather %q[%i] gather_dims([0]) unique : (tensor<4x4xf32>, tensor<2x1xindex>) -> tensor<2x1x4xf32>
  %11 = tensor.scatter %10 into %q[%i] scatter_dims([0]) unique : (tensor<2x1x4xf32>, tensor<4x4xf32>, tensor<2x1xindex>) -> tensor<4x4xf32>
  %12 = bufferization.alloc_tensor(%n) : tensor<?xf32>
  %13 = bufferization.alloc_tensor() copy(%t) : tensor<?x4xf32>
  %14 = bufferization.to_buffer %t read_only : tensor<?x4xf32> to memref<?x4xf32>
  %15 = bufferization.to_tensor %14 restrict writable : memref<?x4xf32> to tensor<?x4xf32>
  %16 = bufferization.clone %14 : memref<?x4xf32> to memref<?x4xf32>
  bufferization.materialize_in_destination %t in restrict writable %14 : (tensor<?x4xf32>, memref<?x4xf32>) -> ()
  return
}
func.func @buffers(%m: memref<?x4xf32>, %n: index, %b: memref<64xi8>, %l: memref<4xf32, affine_map<(d0) -> (1 + d0 floordiv 2)>, 1>) {
  %0 = memref.alloca(%n)[%n] {alignment = 8} : memref<?xf32, affine_map<(d0)[s0] -> (d0 + s0)>>
  %1 = memref.load %m[%n, %n] {nontemporal = true} : memref<?x4xf32>
  memref.store %1, %m[%n, %n] : memref<?x4xf32>
  %2 = memref.reinterpret_cast %m to offset: [%n], sizes: [2], strides: [-1] : memref<?x4xf32> to memref<2xf32, strided<[-1], offset: ?>>
  %3 = memref.transpose %m (i, j) -> (j, i) : memref<?x4xf32> to memref<4x?xf32, strided<[1, 4]>>
  %4 = memref.view %b[%n][%n] : memref<64xi8> to memref<?xf32>
  %5:6 = memref.extract_strided_metadata %m : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
  %6 = memref.assume_alignment %m, 16 : memref<?x4xf32>
  %7 = memref.realloc %4(%n) : memref<?xf32> to memref<?xf32>
  %8 = memref.get_global @table : memref<2xi8>
  memref.alloca_scope {}
  return
}
