// verdict: proved
func.func private @e(memref<4xi32> {llvm.readnone})
func.func @f(%a: memref<4xi32>) { call @e(%a) : (memref<4xi32>)->()
return }
// -----
func.func private @e(memref<4xi32> {llvm.readonly})
func.func @f(%a: memref<4xi32>) { call @e(%a) : (memref<4xi32>)->()
return }
