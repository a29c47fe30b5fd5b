// verdict: unknown
func.func @f()->memref<4xi32>{
 %r = memref.alloc():memref<4xi32>
 return %r:memref<4xi32>}
// -----
func.func @f()->memref<4xi32>{
%c1 = arith.constant 1 : index
 %a = memref.alloc():memref<17xi8>
 %r = memref.view %a[%c1][]:memref<17xi8> to memref<4xi32>
 return %r:memref<4xi32>}
