// Each trip allocates a buffer with an address of its own.
// verdict: counterexample
func.func @f() -> i1 {
  %true = arith.constant true
  return %true : i1
}
// -----
func.func @f() -> i1 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %alloc = memref.alloc() : memref<2xindex>
  scf.for %arg0 = %c0 to %c2 step %c1 {
    %alloc_0 = memref.alloc() : memref<4xi32>
    %intptr = memref.extract_aligned_pointer_as_index %alloc_0 : memref<4xi32> -> index
    memref.store %intptr, %alloc[%arg0] : memref<2xindex>
  }
  %0 = memref.load %alloc[%c0] : memref<2xindex>
  %1 = memref.load %alloc[%c1] : memref<2xindex>
  %2 = arith.cmpi eq, %0, %1 : index
  return %2 : i1
}
