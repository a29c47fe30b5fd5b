// verdict: unknown
func.func @f(%a: memref<2xi32>, %b: memref<2xi32>) { %v = memref.alloca() : memref<2xi32>
  memref.copy %a, %v : memref<2xi32> to memref<2xi32>
  memref.copy %v, %b : memref<2xi32> to memref<2xi32>
  return }
// -----
func.func @f(%a: memref<2xi32>, %b: memref<2xi32>) { %t = bufferization.to_tensor %a : memref<2xi32> to tensor<2xi32>
  bufferization.materialize_in_destination %t in writable %b : (tensor<2xi32>, memref<2xi32>) -> ()
  return }
