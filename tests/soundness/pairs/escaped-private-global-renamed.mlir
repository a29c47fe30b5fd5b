// verdict: unknown
memref.global "private" @g : memref<i32> = dense<7>
func.func @f() -> memref<i32> { %m = memref.get_global @g : memref<i32>
  return %m : memref<i32> }
// -----
memref.global "private" @h : memref<i32> = dense<7>
func.func @f() -> memref<i32> { %m = memref.get_global @h : memref<i32>
  return %m : memref<i32> }
