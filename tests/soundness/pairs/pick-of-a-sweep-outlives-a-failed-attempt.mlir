// verdict: unknown
func.func @f(%t: tensor<3xi2>) -> (i2, i2) {
  %0 = arith.constant 1 : i2
  %3 = tensor.from_elements %0 : tensor<i2>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%t : tensor<3xi2>) outs(%3 : tensor<i2>) {
    ^bb0(%4: i2, %2: i2):
    linalg.yield %4 : i2
  } -> (tensor<i2>)
  %5 = tensor.extract %1[] : tensor<i2>
  %8 = tensor.from_elements %5 : tensor<i2>
  %6 = linalg.reduce ins(%t : tensor<3xi2>) outs(%8 : tensor<i2>) dimensions = [0] (%9: i2, %7: i2) {
    %10 = arith.trunci %9 : i2 to i1
    %11 = arith.select %10, %9, %7 : i2
    linalg.yield %11 : i2
  }
  %12 = tensor.extract %6[] : tensor<i2>
  return %5, %12 : i2, i2
}
// -----
func.func @f(%t: tensor<3xi2>) -> (i2, i2) {
  %0 = arith.constant 1 : i2
  %3 = tensor.from_elements %0 : tensor<i2>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%t : tensor<3xi2>) outs(%3 : tensor<i2>) {
    ^bb0(%4: i2, %2: i2):
    linalg.yield %4 : i2
  } -> (tensor<i2>)
  %5 = tensor.extract %1[] : tensor<i2>
  %8 = tensor.from_elements %5 : tensor<i2>
  %6 = linalg.reduce ins(%t : tensor<3xi2>) outs(%8 : tensor<i2>) dimensions = [0] (%9: i2, %7: i2) {
    %10 = arith.trunci %9 : i2 to i1
    %11 = arith.select %10, %9, %7 : i2
    linalg.yield %11 : i2
  }
  %12 = tensor.extract %6[] : tensor<i2>
  %15 = tensor.from_elements %0 : tensor<i2>
  %13 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%t : tensor<3xi2>) outs(%15 : tensor<i2>) {
    ^bb0(%16: i2, %14: i2):
    linalg.yield %16 : i2
  } -> (tensor<i2>)
  %17 = tensor.extract %13[] : tensor<i2>
  return %17, %12 : i2, i2
}
