#map = affine_map<()[s0] -> (s0 floordiv 2)>
#map1 = affine_map<()[s0] -> (s0)>
module {
  func.func @kernel(%arg0: index, %arg1: i8) -> i8 {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %0 = arith.andi %arg0, %c1 : index
    %1 = affine.max #map()[%0]
    %alloc = memref.alloc(%1) : memref<?xi8>
    %2 = arith.trunci %arg1 : i8 to i4
    %3 = arith.extui %2 : i4 to i8
    %c0_0 = arith.constant 0 : index
    %c1_1 = arith.constant 1 : index
    %4 = affine.max #map1()[%0]
    %c0_2 = arith.constant 0 : index
    %c0_3 = arith.constant 0 : index
    %5 = arith.index_cast %c0_3 : index to i8
    %c15_i8 = arith.constant 15 : i8
    %6 = arith.shli %c15_i8, %5 : i8
    %c-1_i8 = arith.constant -1 : i8
    %7 = arith.xori %6, %c-1_i8 : i8
    %8 = arith.shli %3, %5 : i8
    %9 = memref.atomic_rmw andi %7, %alloc[%c0_2] : (i8, memref<?xi8>) -> i8
    %10 = memref.atomic_rmw ori %8, %alloc[%c0_2] : (i8, memref<?xi8>) -> i8
    %c0_4 = arith.constant 0 : index
    %c1_5 = arith.constant 1 : index
    %11 = affine.max #map1()[%0]
    %c0_6 = arith.constant 0 : index
    %12 = memref.load %alloc[%c0_6] : memref<?xi8>
    %c0_7 = arith.constant 0 : index
    %13 = arith.index_cast %c0_7 : index to i8
    %14 = arith.shrsi %12, %13 : i8
    %15 = arith.trunci %14 : i8 to i4
    %16 = arith.extui %15 : i4 to i8
    return %16 : i8
  }
}
