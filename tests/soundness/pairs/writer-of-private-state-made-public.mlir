// verdict: unsupported
memref.global "private" @g : memref<4xi32> = dense<0>
func.func private @s(%x: i32) {
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c3 = arith.constant 3 : index
%c4 = arith.constant 4 : index
%k0 = arith.constant 0 : i32
%k1 = arith.constant 1 : i32
%k2 = arith.constant 2 : i32

%p = memref.get_global @g : memref<4xi32>
memref.store %x, %p[%c0] : memref<4xi32>
return
}
func.func @k() -> i32 {
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c3 = arith.constant 3 : index
%c4 = arith.constant 4 : index
%k0 = arith.constant 0 : i32
%k1 = arith.constant 1 : i32
%k2 = arith.constant 2 : i32

%p = memref.get_global @g : memref<4xi32>
%r = memref.load %p[%c0] : memref<4xi32>
return %r : i32
}
func.func @f(%x: i32) -> i32 {
return %x : i32
}
// -----
memref.global "private" @g : memref<4xi32> = dense<0>
func.func @s(%x: i32) {
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c3 = arith.constant 3 : index
%c4 = arith.constant 4 : index
%k0 = arith.constant 0 : i32
%k1 = arith.constant 1 : i32
%k2 = arith.constant 2 : i32

%p = memref.get_global @g : memref<4xi32>
memref.store %x, %p[%c0] : memref<4xi32>
return
}
func.func @k() -> i32 {
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c3 = arith.constant 3 : index
%c4 = arith.constant 4 : index
%k0 = arith.constant 0 : i32
%k1 = arith.constant 1 : i32
%k2 = arith.constant 2 : i32

%p = memref.get_global @g : memref<4xi32>
%r = memref.load %p[%c0] : memref<4xi32>
return %r : i32
}
func.func @f(%x: i32) -> i32 {
return %x : i32
}
