#map = affine_map<(d0, d1, d2) -> (d0, d1)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
"builtin.module"() ({
  "func.func"() <{function_type = (tensor<10x4xf32>, tensor<3x1xi32>) -> tensor<3x4xf32>, sym_name = "f"}> ({
  ^bb0(%arg0: tensor<10x4xf32>, %arg1: tensor<3x1xi32>):
    %0 = "tensor.empty"() : () -> tensor<3x1x4xf32>
    %1 = "linalg.generic"(%arg1, %0) <{indexing_maps = [#map, #map1], iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>], operandSegmentSizes = array<i32: 1, 1>}> ({
    ^bb0(%arg2: i32, %arg3: f32):
      %3 = "arith.index_cast"(%arg2) : (i32) -> index
      %4 = "linalg.index"() <{dim = 2 : i64}> : () -> index
      %5 = "tensor.extract"(%arg0, %3, %4) : (tensor<10x4xf32>, index, index) -> f32
      "linalg.yield"(%5) : (f32) -> ()
    }) : (tensor<3x1xi32>, tensor<3x1x4xf32>) -> tensor<3x1x4xf32>
    %2 = "tensor.collapse_shape"(%1) <{reassociation = [[0], [1, 2]]}> : (tensor<3x1x4xf32>) -> tensor<3x4xf32>
    "func.return"(%2) : (tensor<3x4xf32>) -> ()
  }) : () -> ()
}) : () -> ()
