"builtin.module"() ({
  "func.func"() <{function_type = (tensor<10x4xf32>, tensor<3x1xi32>) -> tensor<3x4xf32>, sym_name = "f"}> ({
  ^bb0(%arg0: tensor<10x4xf32>, %arg1: tensor<3x1xi32>):
    %0 = "stablehlo.gather"(%arg0, %arg1) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 4>}> : (tensor<10x4xf32>, tensor<3x1xi32>) -> tensor<3x4xf32>
    "func.return"(%0) : (tensor<3x4xf32>) -> ()
  }) : () -> ()
}) : () -> ()
