// verdict: counterexample
func.func @f(%a: memref<0xi32>) -> memref<0xi32> { %m = memref.alloc() : memref<0xi32>
  return %m : memref<0xi32> }
// -----
func.func @f(%a: memref<0xi32>) -> memref<0xi32> { 
  return %a : memref<0xi32> }
