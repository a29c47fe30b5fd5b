func.func @count(%n: index, %v: i16) -> (memref<?xi16>, index) {
  %r = memref.alloc(%n) : memref<?xi16>
  linalg.fill ins(%v : i16) outs(%r : memref<?xi16>)
  return %r, %n : memref<?xi16>, index
}
