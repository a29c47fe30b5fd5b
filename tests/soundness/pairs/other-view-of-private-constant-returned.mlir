// verdict: counterexample
memref.global "private" constant @a:memref<4xi32> = dense<[1,1,2,3]>
func.func @f()->memref<1xi32,strided<[1],offset:?>>{
%c0 = arith.constant 0 : index
 %g = memref.get_global @a:memref<4xi32>
 %r = memref.subview %g[%c0][1][1]:memref<4xi32> to memref<1xi32,strided<[1],offset:?>>
 return %r:memref<1xi32,strided<[1],offset:?>>}
// -----
memref.global "private" constant @a:memref<4xi32> = dense<[1,1,2,3]>
func.func @f()->memref<1xi32,strided<[1],offset:?>>{
%c1 = arith.constant 1 : index
 %g = memref.get_global @a:memref<4xi32>
 %r = memref.subview %g[%c1][1][1]:memref<4xi32> to memref<1xi32,strided<[1],offset:?>>
 return %r:memref<1xi32,strided<[1],offset:?>>}
