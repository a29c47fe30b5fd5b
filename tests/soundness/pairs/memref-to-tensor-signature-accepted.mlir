// verdict: unsupported
func.func private @ext(memref<2xi32>)
func.func @f(%x: i32) -> i32 {
  %a = memref.alloca() : memref<2xi32>
  linalg.fill ins(%x : i32) outs(%a : memref<2xi32>)
  func.call @ext(%a) : (memref<2xi32>) -> ()
  return %x : i32 }
// -----
func.func private @ext(tensor<2xi32>)
func.func @f(%x: i32) -> i32 {
  %a = memref.alloca() : memref<2xi32>
  linalg.fill ins(%x : i32) outs(%a : memref<2xi32>)
  %t = tensor.splat %x : tensor<2xi32>
  func.call @ext(%t) : (tensor<2xi32>) -> ()
  return %x : i32 }
