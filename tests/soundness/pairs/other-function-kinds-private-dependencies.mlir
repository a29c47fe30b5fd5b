// verdict: counterexample
memref.global "private" constant @g : memref<i32> = dense<1>
llvm.func @k() -> i32 { %g = memref.get_global @g : memref<i32>
  %v = memref.load %g[] : memref<i32>
  llvm.return %v : i32 }
func.func @f() { return }
// -----
memref.global "private" constant @g : memref<i32> = dense<2>
llvm.func @k() -> i32 { %g = memref.get_global @g : memref<i32>
  %v = memref.load %g[] : memref<i32>
  llvm.return %v : i32 }
func.func @f() { return }
