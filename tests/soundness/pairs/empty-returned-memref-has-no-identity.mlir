// verdict: counterexample
func.func @f() -> memref<0xi32> { %m = memref.alloc() : memref<0xi32>
  return %m : memref<0xi32> }
// -----
func.func @f() -> memref<0xi32> { %m = memref.alloc() : memref<0xi32>
  memref.dealloc %m : memref<0xi32>
  return %m : memref<0xi32> }
