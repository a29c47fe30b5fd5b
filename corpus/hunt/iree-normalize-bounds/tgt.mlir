#map = affine_map<(d0) -> (d0 * 2 - 2)>
module {
  func.func @kernel(%arg0: index) -> index {
    %c-2 = arith.constant -2 : index
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %c2_0 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %0 = scf.for unsigned %arg1 = %c0 to %c2_0 step %c1 iter_args(%arg2 = %arg0) -> (index) {
      %1 = affine.apply #map(%arg1)
      scf.yield %1 : index
    }
    return %0 : index
  }
}
