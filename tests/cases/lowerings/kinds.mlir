func.func @kinds(%a: memref<4xcomplex<f32>>, %b: memref<4xindex>, %c: memref<4xi1>, %d: memref<?xvector<4xi16>>, %i: index, %j: index) {
  %x = memref.load %a[%i] : memref<4xcomplex<f32>>
  memref.store %x, %a[%j] : memref<4xcomplex<f32>>
  %y = memref.load %b[%i] : memref<4xindex>
  memref.store %y, %b[%j] : memref<4xindex>
  %z = memref.load %c[%i] : memref<4xi1>
  memref.store %z, %c[%j] : memref<4xi1>
  %w = memref.load %d[%i] : memref<?xvector<4xi16>>
  memref.store %w, %d[%j] : memref<?xvector<4xi16>>
  return
}
