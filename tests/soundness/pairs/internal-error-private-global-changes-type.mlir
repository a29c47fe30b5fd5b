// verdict: unknown
memref.global "private" @g : memref<i32> = dense<0>
func.func @f(%x: i32) -> i32 { %g = memref.get_global @g : memref<i32>
  %v = memref.load %g[] : memref<i32>
  memref.store %x, %g[] : memref<i32>
  return %v : i32 }
// -----
memref.global "private" @g : memref<f32> = dense<0.0>
func.func @f(%x: i32) -> i32 { %g = memref.get_global @g : memref<f32>
  %w = memref.load %g[] : memref<f32>
  %v = arith.fptosi %w : f32 to i32
  %y = arith.sitofp %x : i32 to f32
  memref.store %y, %g[] : memref<f32>
  return %v : i32 }
