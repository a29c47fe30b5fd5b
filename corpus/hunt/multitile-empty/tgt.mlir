#map = affine_map<()[s0] -> (s0)>
#map1 = affine_map<() -> (3)>
#map2 = affine_map<()[s0] -> ((s0 + 2) floordiv 3)>
#map3 = affine_map<()[s0] -> (s0 floordiv ((s0 + 2) floordiv 3))>
#map4 = affine_map<()[s0] -> (s0 mod ((s0 + 2) floordiv 3))>
#map5 = affine_map<()[s0] -> ((s0 + 2) floordiv 3 - s0 mod ((s0 + 2) floordiv 3))>
#map6 = affine_map<()[s0] -> (s0 floordiv ((s0 + 2) floordiv 3) + 1)>
#map7 = affine_map<()[s0] -> ((s0 floordiv ((s0 + 2) floordiv 3)) * ((s0 + 2) floordiv 3 - s0 mod ((s0 + 2) floordiv 3)) + (s0 floordiv ((s0 + 2) floordiv 3) + 1) * (s0 mod ((s0 + 2) floordiv 3)))>
#map8 = affine_map<()[s0] -> ((s0 floordiv ((s0 + 2) floordiv 3)) * ((s0 + 2) floordiv 3 - s0 mod ((s0 + 2) floordiv 3)))>
module {
  func.func @kernel(%arg0: tensor<?xi8>) -> tensor<?xi8> {
    %c1_i8 = arith.constant 1 : i8
    %c3 = arith.constant 3 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?xi8>
    %0 = affine.apply #map()[%dim]
    %1 = affine.apply #map1()
    %2 = affine.apply #map2()[%dim]
    %3 = affine.apply #map3()[%dim]
    %4 = affine.apply #map4()[%dim]
    %5 = affine.apply #map5()[%dim]
    %6 = affine.apply #map6()[%dim]
    %7 = affine.apply #map7()[%dim]
    %8 = arith.cmpi eq, %7, %dim : index
    cf.assert %8, "could not compute dynamic multi-size tile shapes"
    %9 = affine.apply #map8()[%dim]
    %10 = linalg.fill ins(%c1_i8 : i8) outs(%arg0 : tensor<?xi8>) -> tensor<?xi8>
    return %10 : tensor<?xi8>
  }
}
