#map = affine_map<()[s0, s1] -> (s1 mod s0)>
module {
  func.func @kernel(%arg0: index, %arg1: index) -> index {
    %0 = affine.apply #map()[%arg1, %arg0]
    return %0 : index
  }
}
