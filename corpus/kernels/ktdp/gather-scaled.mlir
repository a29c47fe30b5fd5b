// A gather with arithmetic on its tile: y[i, j, :] = 2 * x[idx[i, j], :].
#id3 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#box2x2 = affine_set<(d0, d1) : (d0 >= 0, -d0 + 1 >= 0, d1 >= 0, -d1 + 1 >= 0)>
#box2x2x2 = affine_set<(d0, d1, d2) : (d0 >= 0, -d0 + 1 >= 0, d1 >= 0, -d1 + 1 >= 0, d2 >= 0, -d2 + 1 >= 0)>
#box3x2 = affine_set<(d0, d1) : (d0 >= 0, -d0 + 2 >= 0, d1 >= 0, -d1 + 1 >= 0)>

module {
  module {
    func.func @kernel() attributes {grid = [1]} {
      call @group() : () -> ()
      return
    }
    func.func private @group()
  }
  module @group {
    func.func @group() attributes {grid = [1]} {
      %c0 = arith.constant 0 : index
      %c64 = arith.constant 64 : index
      %c512 = arith.constant 512 : index
      %c1024 = arith.constant 1024 : index
      %idx = ktdp.construct_memory_view %c64, sizes: [2, 2], strides: [2, 1]
          {coordinate_set = #box2x2, memory_space = #ktdp.memory_space<global>} : memref<2x2xsi32>
      %x = ktdp.construct_memory_view %c512, sizes: [3, 2], strides: [2, 1]
          {coordinate_set = #box3x2, memory_space = #ktdp.memory_space<global>} : memref<3x2xf16>
      %y = ktdp.construct_memory_view %c1024, sizes: [2, 2, 2], strides: [4, 2, 1]
          {coordinate_set = #box2x2x2, memory_space = #ktdp.memory_space<global>} : memref<2x2x2xf16>
      %tile = ktdp.construct_indirect_access_tile intermediate_variables(%i, %j, %k)
          %x[ind(%idx[%c0 + %i, %j]), (%k)]
          {variables_space_order = #id3, variables_space_set = #box2x2x2}
          : memref<3x2xf16>, memref<2x2xsi32> -> !ktdp.access_tile<2x2x2xindex>
      %rows = ktdp.load %tile : !ktdp.access_tile<2x2x2xindex> -> tensor<2x2x2xf16>
      %two = arith.constant dense<2.0> : tensor<2x2x2xf16>
      %val = arith.mulf %rows, %two : tensor<2x2x2xf16>
      %y_t = ktdp.construct_access_tile %y[%c0, %c0, %c0]
          {access_tile_order = #id3, access_tile_set = #box2x2x2} : memref<2x2x2xf16> -> !ktdp.access_tile<2x2x2xindex>
      ktdp.store %val, %y_t : tensor<2x2x2xf16>, !ktdp.access_tile<2x2x2xindex>
      return
    }
  }
}
