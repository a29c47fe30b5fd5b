// verdict: counterexample
memref.global "private"  @g : memref<i32> = uninitialized
func.func @set(%x: i32) { %g = memref.get_global @g : memref<i32>
  memref.store %x, %g[] : memref<i32>
  return }
func.func @get() -> i32 { %g = memref.get_global @g : memref<i32>
  %v = memref.load %g[] : memref<i32>
  return %v : i32 }
// -----
memref.global "private" constant @g : memref<i32> = uninitialized
func.func @set(%x: i32) { 
  return }
func.func @get() -> i32 { %g = memref.get_global @g : memref<i32>
  %v = memref.load %g[] : memref<i32>
  return %v : i32 }
