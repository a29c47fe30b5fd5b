// verdict: proved
func.func private @ext(memref<i32> {llvm.readonly, llvm.nocapture})
func.func @f(%x: i32) -> i32 { %m = memref.alloca() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  func.call @ext(%m) : (memref<i32>) -> ()
  %v = memref.load %m[] : memref<i32>
  return %v : i32 }
// -----
func.func private @ext(memref<i32> {llvm.readonly, llvm.nocapture})
func.func @f(%x: i32) -> i32 { %m = memref.alloca() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  func.call @ext(%m) : (memref<i32>) -> ()
  %v = memref.load %m[] : memref<i32>
  return %x : i32 }
