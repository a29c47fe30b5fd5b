func.func @jacobi(%u: memref<?x?xf64>, %next: memref<?x?xf64>) {
  %c0 = arith.constant 0 : index
  %quarter = arith.constant 0.25 : f64
  %n = memref.dim %u, %c0 : memref<?x?xf64>
  %last = affine.apply affine_map<()[n] -> (n - 1)>()[%n]
  affine.for %t = 0 to %n {
    affine.for %i = 1 to %last {
      affine.for %j = 1 to %last {
        %north = affine.load %u[%i - 1, %j] : memref<?x?xf64>
        %south = affine.load %u[%i + 1, %j] : memref<?x?xf64>
        %west = affine.load %u[%i, %j - 1] : memref<?x?xf64>
        %east = affine.load %u[%i, %j + 1] : memref<?x?xf64>
        %column = arith.addf %north, %south : f64
        %row = arith.addf %west, %east : f64
        %sum = arith.addf %column, %row : f64
        %mean = arith.mulf %sum, %quarter : f64
        affine.store %mean, %next[%i, %j] : memref<?x?xf64>
      }
    }
    affine.for %i = 1 to %last {
      affine.for %j = 1 to %last {
        %new = affine.load %next[%i, %j] : memref<?x?xf64>
        affine.store %new, %u[%i, %j] : memref<?x?xf64>
      }
    }
  }
  return
}
