// verdict: unknown
memref.global constant @g : memref<i32> = dense<1>
func.func private @ext() -> memref<i32>
func.func @f() -> i32 { %m = func.call @ext() : () -> memref<i32>
  %v = memref.load %m[] : memref<i32>
  return %v : i32 }
// -----
memref.global constant @g : memref<i32> = dense<1>
func.func private @ext() -> memref<i32>
func.func @f() -> i32 { %m = func.call @ext() : () -> memref<i32>
  %v = memref.load %m[] : memref<i32>
  memref.store %v, %m[] : memref<i32>
  return %v : i32 }
