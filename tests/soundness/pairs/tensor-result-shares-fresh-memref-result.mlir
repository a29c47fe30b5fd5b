// verdict: unknown
func.func @f(%x:i32)->(tensor<4xi32>,memref<4xi32>){
 %m = memref.alloc():memref<4xi32>
 linalg.fill ins(%x:i32) outs(%m:memref<4xi32>)
 %t = tensor.splat %x:tensor<4xi32>
 return %t,%m:tensor<4xi32>,memref<4xi32>}
// -----
func.func @f(%x:i32)->(memref<4xi32>,memref<4xi32>){
 %m = memref.alloc():memref<4xi32>
 linalg.fill ins(%x:i32) outs(%m:memref<4xi32>)
 return %m,%m:memref<4xi32>,memref<4xi32>}
