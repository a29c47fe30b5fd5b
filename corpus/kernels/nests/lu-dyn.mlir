#after = affine_map<(k) -> (k + 1)>
func.func @lu(%a: memref<?x?xf64>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?x?xf64>
  affine.for %k = 0 to %n {
    affine.for %i = #after(%k) to %n {
      %below = affine.load %a[%i, %k] : memref<?x?xf64>
      %pivot = affine.load %a[%k, %k] : memref<?x?xf64>
      %factor = arith.divf %below, %pivot : f64
      affine.store %factor, %a[%i, %k] : memref<?x?xf64>
    }
    affine.for %i = #after(%k) to %n {
      affine.for %j = #after(%k) to %n {
        %scale = affine.load %a[%i, %k] : memref<?x?xf64>
        %above = affine.load %a[%k, %j] : memref<?x?xf64>
        %old = affine.load %a[%i, %j] : memref<?x?xf64>
        %part = arith.mulf %scale, %above : f64
        %new = arith.subf %old, %part : f64
        affine.store %new, %a[%i, %j] : memref<?x?xf64>
      }
    }
  }
  return
}
