// The callee writes its argument in both programs, whichever marks it noalias.
// verdict: proved
func.func private @update(memref<2xi2>) -> () attributes {will_return, memory_effects = #llvm.memory_effects<other = none, argMem = readwrite, inaccessibleMem = readwrite, errnoMem = none, targetMem0 = none, targetMem1 = none>}
func.func @f(%x: i2, %a: memref<2xi2> {llvm.noalias}, %b: memref<2xi2>) -> () {
  func.call @update(%a) : (memref<2xi2>) -> ()
  %0 = arith.constant 0 : index
  memref.store %x, %b[%0] : memref<2xi2>
  func.call @update(%a) : (memref<2xi2>) -> ()
  return
}
// -----
func.func private @update(memref<2xi2>) -> () attributes {will_return, memory_effects = #llvm.memory_effects<other = none, argMem = readwrite, inaccessibleMem = readwrite, errnoMem = none, targetMem0 = none, targetMem1 = none>}
func.func @f(%x: i2, %a: memref<2xi2>, %b: memref<2xi2>) -> () {
  func.call @update(%a) : (memref<2xi2>) -> ()
  func.call @update(%a) : (memref<2xi2>) -> ()
  %0 = arith.constant 0 : index
  memref.store %x, %b[%0] : memref<2xi2>
  return
}
