// verdict: unsupported
#d = #llvm.alias_scope_domain<id = distinct[0]<>>
#s = #llvm.alias_scope<id = distinct[1]<>, domain = #d>
func.func private @u(memref<4xi32>)
func.func @f(%p: memref<4xi32>) {
func.call @u(%p)  : (memref<4xi32>) -> ()
func.call @u(%p)  : (memref<4xi32>) -> ()
return
}
// -----
#d = #llvm.alias_scope_domain<id = distinct[0]<>>
#s = #llvm.alias_scope<id = distinct[1]<>, domain = #d>
func.func private @u(memref<4xi32>)
func.func @f(%p: memref<4xi32>) {
func.call @u(%p) {alias_scopes = [#s]} : (memref<4xi32>) -> ()
func.call @u(%p) {noalias_scopes = [#s]} : (memref<4xi32>) -> ()
return
}
