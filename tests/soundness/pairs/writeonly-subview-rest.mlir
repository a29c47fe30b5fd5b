// verdict: unknown
func.func private @p(memref<2xi32, strided<[1], offset: ?>>) attributes {memory_effects = #llvm.memory_effects<other = write, argMem = write, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>}
func.func @f(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %i1 = arith.constant 1 : i32
  memref.store %i1, %m[%c3] : memref<4xi32>
  %s = memref.subview %m[%c0][2][1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
  func.call @p(%s) : (memref<2xi32, strided<[1], offset: ?>>) -> ()
  return }
// -----
func.func private @p(memref<2xi32, strided<[1], offset: ?>>) attributes {memory_effects = #llvm.memory_effects<other = write, argMem = write, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>}
func.func @f(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %i2 = arith.constant 2 : i32
  memref.store %i2, %m[%c3] : memref<4xi32>
  %s = memref.subview %m[%c0][2][1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
  func.call @p(%s) : (memref<2xi32, strided<[1], offset: ?>>) -> ()
  return }
