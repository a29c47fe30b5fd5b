// verdict: unsupported
module attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<index, 32>>} { func.func @f() -> index { %r = index.sizeof
return %r : index } }
// -----
module attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<index, 32>>} { func.func @f() -> index { %r = arith.constant 32 : index
return %r : index } }
