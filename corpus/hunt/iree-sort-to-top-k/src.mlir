func.func @kernel() -> (tensor<1x1xi32>, tensor<1x1xi32>) {
  %x = stablehlo.constant dense<[[1, 2]]> : tensor<1x2xi32>
  %i = stablehlo.iota dim = 1 : tensor<1x2xi32>
  %s:2 = "stablehlo.sort"(%x, %i) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
    %t = stablehlo.compare GT, %b, %a : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %t : tensor<i1>
  }) {dimension = 1 : i64, is_stable = true} : (tensor<1x2xi32>, tensor<1x2xi32>) -> (tensor<1x2xi32>, tensor<1x2xi32>)
  %v = stablehlo.slice %s#0 [0:1, 0:1] : (tensor<1x2xi32>) -> tensor<1x1xi32>
  %w = stablehlo.slice %s#1 [0:1, 0:1] : (tensor<1x2xi32>) -> tensor<1x1xi32>
  return %v, %w : tensor<1x1xi32>, tensor<1x1xi32>
}
