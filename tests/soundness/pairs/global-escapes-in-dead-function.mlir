// verdict: unknown
memref.global "private" @g : memref<i32> = dense<7>
func.func private @dead() -> memref<i32> { %g = memref.get_global @g : memref<i32>
  return %g : memref<i32> }
func.func @f() -> i32 { %m = memref.get_global @g : memref<i32>
  %v = memref.load %m[] : memref<i32>
  return %v : i32 }
// -----
memref.global "private" @g : memref<i32> = dense<7>
func.func @f() -> i32 { %m = memref.get_global @g : memref<i32>
  %v = memref.load %m[] : memref<i32>
  return %v : i32 }
