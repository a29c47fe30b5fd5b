// A new buffer may get the address of a freed one.
// verdict: unknown
func.func @f() -> i1 {
  %false = arith.constant false
  return %false : i1
}
// -----
func.func @f() -> i1 {
  %alloc = memref.alloc() : memref<4xi32>
  %intptr = memref.extract_aligned_pointer_as_index %alloc : memref<4xi32> -> index
  memref.dealloc %alloc : memref<4xi32>
  %alloc_0 = memref.alloc() : memref<4xi32>
  %intptr_1 = memref.extract_aligned_pointer_as_index %alloc_0 : memref<4xi32> -> index
  %0 = arith.cmpi eq, %intptr, %intptr_1 : index
  memref.dealloc %alloc_0 : memref<4xi32>
  return %0 : i1
}
