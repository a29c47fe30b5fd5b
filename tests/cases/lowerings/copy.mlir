func.func @copy(%a: memref<?x?xf64>, %b: memref<?x?xf64>) {
  memref.copy %a, %b : memref<?x?xf64> to memref<?x?xf64>
  return
}
