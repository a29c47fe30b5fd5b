// verdict: proved
memref.global @g : memref<i32> = uninitialized
func.func @f() -> i32 { %m = memref.get_global @g : memref<i32>
  %v = memref.load %m[] : memref<i32>
  return %v : i32 }
// -----
memref.global @g : memref<i32> = dense<7>
func.func @f() -> i32 { %m = memref.get_global @g : memref<i32>
  %v = memref.load %m[] : memref<i32>
  return %v : i32 }
