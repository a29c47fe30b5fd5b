func.func @kernel(%m: memref<5x5xi8>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %k = affine.apply affine_map<(d) -> (d + 1)>(%j)
      %n = affine.apply affine_map<(d) -> (d + 1)>(%i)
      %v = memref.load %m[%i, %k] : memref<5x5xi8>
      memref.store %v, %m[%n, %j] : memref<5x5xi8>
    }
  }
  return
}
