// verdict: unknown
func.func private @p() attributes {memory_effects = #llvm.memory_effects<other = write, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>}
func.func @f(%b: memref<i32>) { func.call @p() : () -> ()
  memref.dealloc %b : memref<i32>
  return }
// -----
func.func private @p() attributes {memory_effects = #llvm.memory_effects<other = write, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>}
func.func @f(%b: memref<i32>) { 
  memref.dealloc %b : memref<i32>
  func.call @p() : () -> ()
  return }
