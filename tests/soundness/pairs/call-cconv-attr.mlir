// verdict: unsupported
func.func private @ext(i8 {llvm.signext})
func.func @f(%x: i8) { func.call @ext(%x)  : (i8) -> ()
  return }
// -----
func.func private @ext(i8 {llvm.signext})
func.func @f(%x: i8) { func.call @ext(%x) {CConv = #llvm.cconv<fastcc>} : (i8) -> ()
  return }
