// The source's contraction may fuse, and need not.
// verdict: proved
memref.global "private" constant @__constant_128x64xf32 : memref<128x64xf32> = dense<0.000000e+00> {alignment = 64 : i64}
func.func @f(%arg0: memref<128x250xf16, strided<[?, ?], offset: ?>>, %arg1: memref<250x64xf16, strided<[?, ?], offset: ?>>, %arg2: memref<64xf32, strided<[?], offset: ?>>) -> memref<128x64xf32> {
  %0 = ub.poison : f16
  %1 = ub.poison : f32
  %c0 = arith.constant 0 : index
  %2 = memref.get_global @__constant_128x64xf32 : memref<128x64xf32>
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<128x64xf32>
  %3 = vector.transfer_read %arg2[%c0], %1 {in_bounds = [true]} : memref<64xf32, strided<[?], offset: ?>>, vector<64xf32>
  %4 = vector.broadcast %3 : vector<64xf32> to vector<128x64xf32>
  %5 = vector.transfer_read %arg0[%c0, %c0], %0 {in_bounds = [true, true]} : memref<128x250xf16, strided<[?, ?], offset: ?>>, vector<128x250xf16>
  %6 = vector.transfer_read %arg1[%c0, %c0], %0 {in_bounds = [true, true]} : memref<250x64xf16, strided<[?, ?], offset: ?>>, vector<250x64xf16>
  %7 = arith.extf %5 : vector<128x250xf16> to vector<128x250xf32>
  %8 = arith.extf %6 : vector<250x64xf16> to vector<250x64xf32>
  %9 = vector.contract {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %7, %8, %4 : vector<128x250xf32>, vector<250x64xf32> into vector<128x64xf32>
  %10 = vector.transfer_read %2[%c0, %c0], %1 {in_bounds = [true, true]} : memref<128x64xf32>, vector<128x64xf32>
  %11 = arith.maximumf %9, %10 : vector<128x64xf32>
  vector.transfer_write %11, %alloc[%c0, %c0] {in_bounds = [true, true]} : vector<128x64xf32>, memref<128x64xf32>
  %cast = memref.cast %alloc : memref<128x64xf32> to memref<128x64xf32, strided<[?, ?], offset: ?>>
  return %alloc : memref<128x64xf32>
}
// -----
memref.global "private" constant @__constant_128x64xf32 : memref<128x64xf32> = dense<0.000000e+00> {alignment = 64 : i64}
func.func @f(%arg0: memref<128x250xf16, strided<[?, ?], offset: ?>>, %arg1: memref<250x64xf16, strided<[?, ?], offset: ?>>, %arg2: memref<64xf32, strided<[?], offset: ?>>) -> memref<128x64xf32> {
  %0 = ub.poison : f16
  %1 = ub.poison : f32
  %c0 = arith.constant 0 : index
  %2 = memref.get_global @__constant_128x64xf32 : memref<128x64xf32>
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<128x64xf32>
  %3 = vector.transfer_read %arg2[%c0], %1 {in_bounds = [true]} : memref<64xf32, strided<[?], offset: ?>>, vector<64xf32>
  %4 = vector.broadcast %3 : vector<64xf32> to vector<128x64xf32>
  %5 = vector.transfer_read %arg0[%c0, %c0], %0 {in_bounds = [true, true]} : memref<128x250xf16, strided<[?, ?], offset: ?>>, vector<128x250xf16>
  %6 = vector.transfer_read %arg1[%c0, %c0], %0 {in_bounds = [true, true]} : memref<250x64xf16, strided<[?, ?], offset: ?>>, vector<250x64xf16>
  %7 = arith.extf %5 : vector<128x250xf16> to vector<128x250xf32>
  %8 = arith.extf %6 : vector<250x64xf16> to vector<250x64xf32>
  %9 = vector.contract {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %7, %8, %4 : vector<128x250xf32>, vector<250x64xf32> into vector<128x64xf32>
  %10 = vector.transfer_read %2[%c0, %c0], %1 {in_bounds = [true, true]} : memref<128x64xf32>, vector<128x64xf32>
  %11 = arith.maximumf %9, %10 : vector<128x64xf32>
  vector.transfer_write %11, %alloc[%c0, %c0] {in_bounds = [true, true]} : vector<128x64xf32>, memref<128x64xf32>
  return %alloc : memref<128x64xf32>
}
