// verdict: unknown
func.func private @k(memref<4xi32>)
func.func private @e(tensor<4xi32> {bufferization.access="read"})
func.func @f(%x:i32){
 %m = memref.alloc():memref<4xi32>
 func.call @k(%m):(memref<4xi32>)->()
 linalg.fill ins(%x:i32) outs(%m:memref<4xi32>)
 %t = tensor.splat %x:tensor<4xi32>
 func.call @e(%t):(tensor<4xi32>)->()
 return}
// -----
func.func private @k(memref<4xi32>)
func.func private @e(memref<4xi32> {bufferization.access="read"})
func.func @f(%x:i32){
 %m = memref.alloc():memref<4xi32>
 func.call @k(%m):(memref<4xi32>)->()
 linalg.fill ins(%x:i32) outs(%m:memref<4xi32>)
 func.call @e(%m):(memref<4xi32>)->()
 return}
