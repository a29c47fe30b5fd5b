// verdict: unsupported
memref.global @g : memref<i32> = dense<0> 
func.func @f() { return }
// -----
memref.global @g : memref<i32> = dense<0> {llvm.thread_local}
func.func @f() { return }
