func.func @gemm(%alpha: f64, %a: memref<?x?xf64>, %b: memref<?x?xf64>, %c: memref<?x?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %c, %c0 : memref<?x?xf64>
  %columns = memref.dim %c, %c1 : memref<?x?xf64>
  %depth = memref.dim %a, %c1 : memref<?x?xf64>
  affine.for %i = 0 to %rows {
    affine.for %k = 0 to %depth {
      affine.for %j = 0 to %columns {
        %x = affine.load %a[%i, %k] : memref<?x?xf64>
        %y = affine.load %b[%k, %j] : memref<?x?xf64>
        %old = affine.load %c[%i, %j] : memref<?x?xf64>
        %scaled = arith.mulf %alpha, %x : f64
        %term = arith.mulf %scaled, %y : f64
        %new = arith.addf %old, %term : f64
        affine.store %new, %c[%i, %j] : memref<?x?xf64>
      }
    }
  }
  return
}
