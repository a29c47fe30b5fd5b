// Adds an outer product to a block, and takes the maximum of each row.
func.func @outer_product(%a: memref<5xi32>, %block: memref<2x3xi32>, %maxima: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %all = vector.transfer_read %a[%c0], %pad : memref<5xi32>, vector<5xi32>
  %left = vector.extract_strided_slice %all {offsets = [0], sizes = [2], strides = [1]} : vector<5xi32> to vector<2xi32>
  %right = vector.extract_strided_slice %all {offsets = [2], sizes = [3], strides = [1]} : vector<5xi32> to vector<3xi32>
  %old = vector.transfer_read %block[%c0, %c0], %pad : memref<2x3xi32>, vector<2x3xi32>
  %new = vector.outerproduct %left, %right, %old : vector<2xi32>, vector<3xi32>
  vector.transfer_write %new, %block[%c0, %c0] : vector<2x3xi32>, memref<2x3xi32>
  %most = vector.multi_reduction <maxsi>, %new, %left [1] : vector<2x3xi32> to vector<2xi32>
  vector.transfer_write %most, %maxima[%c0] : vector<2xi32>, memref<2xi32>
  return
}
