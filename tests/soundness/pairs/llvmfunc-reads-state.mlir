// verdict: counterexample
memref.global "private" @g : memref<i32> = dense<0>
llvm.func @k() -> i32 { %g = memref.get_global @g : memref<i32>
  %v = memref.load %g[] : memref<i32>
  llvm.return %v : i32 }
func.func @f(%x: i32) { %g = memref.get_global @g : memref<i32>
  memref.store %x, %g[] : memref<i32>
  return }
// -----
memref.global "private" @g : memref<i32> = dense<0>
llvm.func @k() -> i32 { %g = memref.get_global @g : memref<i32>
  %v = memref.load %g[] : memref<i32>
  llvm.return %v : i32 }
func.func @f(%x: i32) { 
  return }
