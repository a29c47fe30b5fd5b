// A new buffer may get the address that a table still holds.
// verdict: unknown
func.func @f() -> i1 {
  %false = arith.constant false
  return %false : i1
}
// -----
func.func @f() -> i1 {
  %c0 = arith.constant 0 : index
  %alloc = memref.alloc() : memref<1xindex>
  %alloc_0 = memref.alloc() : memref<4xi32>
  %intptr = memref.extract_aligned_pointer_as_index %alloc_0 : memref<4xi32> -> index
  memref.store %intptr, %alloc[%c0] : memref<1xindex>
  memref.dealloc %alloc_0 : memref<4xi32>
  %alloc_1 = memref.alloc() : memref<4xi32>
  %intptr_2 = memref.extract_aligned_pointer_as_index %alloc_1 : memref<4xi32> -> index
  %0 = memref.load %alloc[%c0] : memref<1xindex>
  %1 = arith.cmpi eq, %0, %intptr_2 : index
  return %1 : i1
}
