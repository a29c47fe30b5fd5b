// verdict: unsupported
func.func private @e() attributes {llvm.readnone}
func.func private @h() attributes {will_return} { 
return }
func.func @f() { call @e() : ()->()
call @h() : ()->()
return }
// -----
func.func private @e() attributes {llvm.readnone}
func.func private @h() attributes {will_return} { call @e() : ()->()
return }
func.func @f() { 
call @h() : ()->()
return }
