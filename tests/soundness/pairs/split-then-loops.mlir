// Outside both halves, the target's loops take no step.
// verdict: proved
func.func @f(%arg0: tensor<?x?x?xf32>, %arg1: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %arg0, %c0 : tensor<?x?x?xf32>
  %c1 = arith.constant 1 : index
  %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?x?xf32>
  %c2 = arith.constant 2 : index
  %dim_1 = tensor.dim %arg0, %c2 : tensor<?x?x?xf32>
  %c0_2 = arith.constant 0 : index
  %dim_3 = tensor.dim %arg1, %c0_2 : tensor<?x?xf32>
  %c1_4 = arith.constant 1 : index
  %dim_5 = tensor.dim %arg1, %c1_4 : tensor<?x?xf32>
  %0 = affine.min affine_map<()[s0] -> (5, s0)>()[%dim_0]
  %1 = affine.apply affine_map<()[s0, s1] -> (s0 - s1)>()[%dim_0, %0]
  %2 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim]
  %3 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%0]
  %4 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_1]
  %5 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim]
  %6 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%0]
  %7 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_1]
  %8 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%0]
  %9 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_1]
  %extracted_slice = tensor.extract_slice %arg0[0, 0, 0] [%dim, %0, %dim_1] [1, 1, 1] : tensor<?x?x?xf32> to tensor<?x?x?xf32>
  %extracted_slice_6 = tensor.extract_slice %arg1[0, 0] [%0, %dim_1] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %reduced = linalg.reduce { arith.addf } ins(%extracted_slice : tensor<?x?x?xf32>) outs(%extracted_slice_6 : tensor<?x?xf32>) dimensions = [0] 
  %10 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim]
  %11 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%0]
  %12 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_1]
  %13 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%0]
  %14 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_1]
  %inserted_slice = tensor.insert_slice %reduced into %arg1[0, 0] [%0, %dim_1] [1, 1] : tensor<?x?xf32> into tensor<?x?xf32>
  %15 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim]
  %16 = affine.apply affine_map<()[s0, s1] -> (s0 - s1 - 1)>()[%dim_0, %0]
  %17 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_1]
  %18 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim]
  %19 = affine.apply affine_map<()[s0, s1] -> (s0 - s1 - 1)>()[%dim_0, %0]
  %20 = affine.apply affine_map<()[s0, s1] -> (s0 - s1)>()[%dim_0, %0]
  %21 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_1]
  %22 = affine.apply affine_map<()[s0, s1] -> (s0 - s1 - 1)>()[%dim_0, %0]
  %23 = affine.apply affine_map<()[s0, s1] -> (s0 - s1)>()[%dim_0, %0]
  %24 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_1]
  %extracted_slice_7 = tensor.extract_slice %arg0[0, %0, 0] [%dim, %20, %dim_1] [1, 1, 1] : tensor<?x?x?xf32> to tensor<?x?x?xf32>
  %extracted_slice_8 = tensor.extract_slice %inserted_slice[%0, 0] [%23, %dim_1] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %reduced_9 = linalg.reduce { arith.addf } ins(%extracted_slice_7 : tensor<?x?x?xf32>) outs(%extracted_slice_8 : tensor<?x?xf32>) dimensions = [0] 
  %25 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim]
  %26 = affine.apply affine_map<()[s0, s1] -> (s0 - s1 - 1)>()[%dim_0, %0]
  %27 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_1]
  %28 = affine.apply affine_map<()[s0, s1] -> (s0 - s1 - 1)>()[%dim_0, %0]
  %29 = affine.apply affine_map<()[s0, s1] -> (s0 - s1)>()[%dim_0, %0]
  %30 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_1]
  %inserted_slice_10 = tensor.insert_slice %reduced_9 into %inserted_slice[%0, 0] [%29, %dim_1] [1, 1] : tensor<?x?xf32> into tensor<?x?xf32>
  return %inserted_slice_10 : tensor<?x?xf32>
}
// -----
func.func @f(%arg0: memref<?x?x?xf32, strided<[?, ?, ?], offset: ?>>, %arg1: memref<?x?xf32, strided<[?, ?], offset: ?>>) -> memref<?x?xf32, strided<[?, ?], offset: ?>> {
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg0, %c0 : memref<?x?x?xf32, strided<[?, ?, ?], offset: ?>>
  %dim_0 = memref.dim %arg0, %c1 : memref<?x?x?xf32, strided<[?, ?, ?], offset: ?>>
  %dim_1 = memref.dim %arg0, %c2 : memref<?x?x?xf32, strided<[?, ?, ?], offset: ?>>
  %0 = affine.min affine_map<()[s0] -> (5, s0)>()[%dim_0]
  %subview = memref.subview %arg0[0, 0, 0] [%dim, %0, %dim_1] [1, 1, 1] : memref<?x?x?xf32, strided<[?, ?, ?], offset: ?>> to memref<?x?x?xf32, strided<[?, ?, ?], offset: ?>>
  %subview_2 = memref.subview %arg1[0, 0] [%0, %dim_1] [1, 1] : memref<?x?xf32, strided<[?, ?], offset: ?>> to memref<?x?xf32, strided<[?, ?], offset: ?>>
  scf.for %arg2 = %c0 to %dim step %c1 {
    scf.for %arg3 = %c0 to %0 step %c1 {
      scf.for %arg4 = %c0 to %dim_1 step %c1 {
        %4 = memref.load %subview[%arg2, %arg3, %arg4] : memref<?x?x?xf32, strided<[?, ?, ?], offset: ?>>
        %5 = memref.load %subview_2[%arg3, %arg4] : memref<?x?xf32, strided<[?, ?], offset: ?>>
        %6 = arith.addf %5, %4 : f32
        memref.store %6, %subview_2[%arg3, %arg4] : memref<?x?xf32, strided<[?, ?], offset: ?>>
      }
    }
  }
  %subview_3 = memref.subview %arg1[0, 0] [%0, %dim_1] [1, 1] : memref<?x?xf32, strided<[?, ?], offset: ?>> to memref<?x?xf32, strided<[?, ?], offset: ?>>
  memref.copy %subview_2, %subview_3 : memref<?x?xf32, strided<[?, ?], offset: ?>> to memref<?x?xf32, strided<[?, ?], offset: ?>>
  %1 = affine.apply affine_map<()[s0, s1] -> (s0 - s1)>()[%dim_0, %0]
  %2 = affine.apply affine_map<()[s0, s1] -> (s0 - s1)>()[%dim_0, %0]
  %subview_4 = memref.subview %arg0[0, %0, 0] [%dim, %1, %dim_1] [1, 1, 1] : memref<?x?x?xf32, strided<[?, ?, ?], offset: ?>> to memref<?x?x?xf32, strided<[?, ?, ?], offset: ?>>
  %subview_5 = memref.subview %arg1[%0, 0] [%2, %dim_1] [1, 1] : memref<?x?xf32, strided<[?, ?], offset: ?>> to memref<?x?xf32, strided<[?, ?], offset: ?>>
  scf.for %arg2 = %c0 to %dim step %c1 {
    scf.for %arg3 = %c0 to %1 step %c1 {
      scf.for %arg4 = %c0 to %dim_1 step %c1 {
        %4 = memref.load %subview_4[%arg2, %arg3, %arg4] : memref<?x?x?xf32, strided<[?, ?, ?], offset: ?>>
        %5 = memref.load %subview_5[%arg3, %arg4] : memref<?x?xf32, strided<[?, ?], offset: ?>>
        %6 = arith.addf %5, %4 : f32
        memref.store %6, %subview_5[%arg3, %arg4] : memref<?x?xf32, strided<[?, ?], offset: ?>>
      }
    }
  }
  %3 = affine.apply affine_map<()[s0, s1] -> (s0 - s1)>()[%dim_0, %0]
  %subview_6 = memref.subview %arg1[%0, 0] [%3, %dim_1] [1, 1] : memref<?x?xf32, strided<[?, ?], offset: ?>> to memref<?x?xf32, strided<[?, ?], offset: ?>>
  memref.copy %subview_5, %subview_6 : memref<?x?xf32, strided<[?, ?], offset: ?>> to memref<?x?xf32, strided<[?, ?], offset: ?>>
  return %arg1 : memref<?x?xf32, strided<[?, ?], offset: ?>>
}
