// verdict: counterexample
func.func private @p() attributes {memory_effects = #llvm.memory_effects<other = write, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>}
func.func @f(%m: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  memref.store %i1, %m[%c0] : memref<2xi32>
  func.call @p() : () -> ()
  return }
// -----
func.func private @p() attributes {memory_effects = #llvm.memory_effects<other = write, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>}
func.func @f(%m: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %i2 = arith.constant 2 : i32
  memref.store %i2, %m[%c0] : memref<2xi32>
  func.call @p() : () -> ()
  return }
