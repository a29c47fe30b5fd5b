func.func @collapsed(%a: memref<?x4x8xi8>, %i: index) -> i8 {
  %c = memref.collapse_shape %a [[0, 1, 2]] : memref<?x4x8xi8> into memref<?xi8>
  %v = memref.load %c[%i] : memref<?xi8>
  return %v : i8
}
