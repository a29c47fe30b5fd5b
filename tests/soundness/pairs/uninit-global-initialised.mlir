// verdict: unknown
memref.global "private" @g : memref<i32> = uninitialized
func.func @f(%x: i32) -> i32 { %m = memref.get_global @g : memref<i32>
  %v = memref.load %m[] : memref<i32>
  memref.store %x, %m[] : memref<i32>
  return %v : i32 }
// -----
memref.global "private" @g : memref<i32> = dense<7>
func.func @f(%x: i32) -> i32 { %m = memref.get_global @g : memref<i32>
  %v = memref.load %m[] : memref<i32>
  memref.store %x, %m[] : memref<i32>
  return %v : i32 }
