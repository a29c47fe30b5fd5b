// verdict: unsupported
func.func private @e()
func.func @f() -> memref<4xi32> {
%p = memref.alloc() : memref<4xi32>
return %p : memref<4xi32>
}
// -----
func.func private @e()
memref.global @malloc : memref<4xi32> = dense<0>
func.func @f() -> memref<4xi32> {
%p = memref.alloc() : memref<4xi32>
return %p : memref<4xi32>
}
