// verdict: unknown
func.func private @e()->i32 attributes {memory_effects = #llvm.memory_effects<other = read, argMem = read, inaccessibleMem = read, errnoMem = none, targetMem0 = none, targetMem1 = none>}
func.func @f()->i32{
 %a = func.call @e():()->i32
 %b = func.call @e():()->i32
 return %b:i32}
// -----
func.func private @e()->i32 attributes {memory_effects = #llvm.memory_effects<other = read, argMem = read, inaccessibleMem = read, errnoMem = none, targetMem0 = none, targetMem1 = none>}
func.func @f()->i32{
 %a = func.call @e():()->i32
 %b = func.call @e():()->i32
 return %a:i32}
