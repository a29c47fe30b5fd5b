// verdict: unknown
func.func private @p(tensor<2xi32>) -> i32 attributes {llvm.readnone, will_return}
func.func @f(%t: tensor<2xi32>) -> (i32, i32) { %a = func.call @p(%t) : (tensor<2xi32>) -> i32
  %b = func.call @p(%t) : (tensor<2xi32>) -> i32
  return %a, %b : i32, i32 }
// -----
func.func private @p(tensor<2xi32>) -> i32 attributes {llvm.readnone, will_return}
func.func @f(%t: tensor<2xi32>) -> (i32, i32) { %a = func.call @p(%t) : (tensor<2xi32>) -> i32
  return %a, %a : i32, i32 }
