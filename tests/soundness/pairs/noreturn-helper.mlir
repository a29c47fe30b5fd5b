// verdict: unsupported
func.func private @h() attributes {passthrough = ["noreturn"]} { ub.unreachable }
func.func @f(%c: i1, %x: i32) -> i32 { scf.if %c { func.call @h() : ()->() }
return %x : i32 }
// -----
func.func private @h() attributes {passthrough = ["noreturn"]} { return }
func.func @f(%c: i1, %x: i32) -> i32 { call @h() : ()->()
return %x : i32 }
