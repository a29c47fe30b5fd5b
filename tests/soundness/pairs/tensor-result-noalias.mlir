// verdict: unsupported
func.func @f(%a: tensor<4xi32>) -> (tensor<4xi32> {llvm.noalias}) { return %a : tensor<4xi32> }
// -----
func.func @f(%a: memref<4xi32>) -> (memref<4xi32> {llvm.noalias}) { return %a : memref<4xi32> }
