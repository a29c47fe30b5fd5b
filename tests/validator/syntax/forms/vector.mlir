#product = {
  indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
  iterator_types = ["reduction"]
}
func.func @vectors(%v: vector<4xf32>, %w: vector<2x4xf32>, %x: f32, %n: index, %m: memref<?x?xf32>, %t: tensor<f32>, %k: vector<4xi1>, %j: vector<4xi32>, %kk: vector<4x2xi1>) {
  %0 = vector.extract %w[1, %n] : f32 from vector<2x4xf32>
  %1 = vector.insert %v, %w[%n] : vector<4xf32> into vector<2x4xf32>
  %2 = vector.reduction <maxnumf>, %v, %x fastmath<nnan> : vector<4xf32> into f32
  %3 = vector.reduction #vector.kind<add>, %v : vector<4xf32> into f32
  %4 = vector.multi_reduction <mul>, %w, %v [0] : vector<2x4xf32> to vector<4xf32>
  %5 = vector.contract #product %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  %6 = vector.outerproduct %v, %v : vector<4xf32>, vector<4xf32>
  %7 = vector.outerproduct %v, %x, %v {kind = #vector.kind<mul>} : vector<4xf32>, f32
  %8 = vector.fma %v, %v, %v : vector<4xf32>
  %9 = vector.transpose %w, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  %10 = vector.shuffle %w, %w [3, 0, -1] : vector<2x4xf32>, vector<2x4xf32>
  %11 = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  %12 = vector.insert_strided_slice %11, %v {offsets = [1], strides = [1]} : vector<2xf32> into vector<4xf32>
  %13 = vector.constant_mask [1, 2] : vector<2x4xi1>
  %14 = vector.from_elements %x, %x : vector<2xf32>
  %15:2 = vector.to_elements %14 : vector<2xf32>
  %16 = vector.interleave %v, %v : vector<4xf32> -> vector<8xf32>
  %17:2 = vector.deinterleave %v : vector<4xf32> -> vector<2xf32>
  %18 = vector.transfer_read %m[%n, %n], %x, %kk {permutation_map = affine_map<(a, b) -> (b, a)>} : memref<?x?xf32>, vector<2x4xf32>
  %19 = vector.transfer_read %m[%n, %n], %x, %k {in_bounds = [true, false], permutation_map = affine_map<(a, b) -> (0, a)>} : memref<?x?xf32>, vector<2x4xf32>
  %20 = vector.transfer_read %t[], %x : tensor<f32>, vector<f32>
  %21 = vector.transfer_write %20, %t[] : vector<f32>, tensor<f32>
  vector.transfer_write %v, %m[%n, %n], %k : vector<4xf32>, memref<?x?xf32>
  vector.mask %k { vector.transfer_write %v, %m[%n, %n] : vector<4xf32>, memref<?x?xf32> } : vector<4xi1>
  %22 = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %23 = vector.gather %m[%n, %n] [%j], %k, %v : memref<?x?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %m[%n, %n] [%j], %k, %v : memref<?x?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  %24 = vector.maskedload %m[%n, %n], %k, %v : memref<?x?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %m[%n, %n], %k, %v : memref<?x?xf32>, vector<4xi1>, vector<4xf32>
  %25 = vector.expandload %m[%n, %n], %k, %v : memref<?x?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %26:2 = vector.scan <add>, %w, %v {inclusive = true, reduction_dim = 0} : vector<2x4xf32>, vector<4xf32>
  %27 = vector.broadcast %x : f32 to vector<[4]xf32>
  %28 = vector.bitcast %v : vector<4xf32> to vector<8xi16>
  return
}
