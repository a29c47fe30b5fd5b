// verdict: unknown
func.func private @h(%x: memref<i32> {llvm.noalias}, %y: memref<i32> {llvm.noalias}) -> i32 {
  %i1 = arith.constant 1 : i32
  memref.store %i1, %y[] : memref<i32>
  %v = memref.load %x[] : memref<i32>
  return %v : i32 }
func.func @f() -> i32 {
  %i1 = arith.constant 1 : i32
  %a = memref.alloca() : memref<i32>
  %b = memref.alloca() : memref<i32>
  memref.store %i1, %a[] : memref<i32>
  %r = func.call @h(%a, %b) : (memref<i32>, memref<i32>) -> i32
  return %r : i32 }
// -----
func.func private @h(%x: memref<i32> {llvm.noalias}, %y: memref<i32> {llvm.noalias}) -> i32 {
  %i1 = arith.constant 1 : i32
  memref.store %i1, %y[] : memref<i32>
  %v = memref.load %x[] : memref<i32>
  return %v : i32 }
func.func @f() -> i32 {
  %i1 = arith.constant 1 : i32
  %a = memref.alloca() : memref<i32>
  %b = memref.alloca() : memref<i32>
  memref.store %i1, %a[] : memref<i32>
  %r = func.call @h(%a, %a) : (memref<i32>, memref<i32>) -> i32
  return %r : i32 }
