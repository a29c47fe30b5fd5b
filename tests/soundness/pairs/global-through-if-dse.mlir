// verdict: unknown
memref.global "private" @g : memref<i32> = dense<0>
memref.global "private" @h : memref<i32> = dense<0>
func.func @f(%c: i1, %x: i32) -> i32 { %g = memref.get_global @g : memref<i32>
  %h = memref.get_global @h : memref<i32>
  %m = scf.if %c -> memref<i32> { scf.yield %g : memref<i32> } else { scf.yield %h : memref<i32> }
  memref.store %x, %m[] : memref<i32>
  return %x : i32 }
// -----
memref.global "private" @g : memref<i32> = dense<0>
memref.global "private" @h : memref<i32> = dense<0>
func.func @f(%c: i1, %x: i32) -> i32 { 
  return %x : i32 }
