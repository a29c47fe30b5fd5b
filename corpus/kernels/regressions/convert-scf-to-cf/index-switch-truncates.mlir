// Seen in mlir-opt 22.1.8 and xdsl-opt 0.75.0: The index is cut to 32 bits before the switch.
func.func @f(%k: index) -> i32 {
  %a = arith.constant 0 : i32
  %b = arith.constant 1 : i32
  %r = scf.index_switch %k -> i32
  case 0 { scf.yield %a : i32 }
  default { scf.yield %b : i32 }
  func.return %r : i32
}
