// Seen in mlir-opt 22.1.8: i8 loop: ub + k wraps.
func.func @f(%a: memref<8xi32>, %n: i32, %k: i8) -> (i32) {
  %lb = arith.constant 0 : i8
  %ub = arith.constant 4 : i8
  %st = arith.constant 1 : i8
  %r = scf.for  %i = %lb to %ub step %st iter_args(%s = %n) -> (i32) : i8 {
    %j = arith.addi %i, %k : i8
    %x = arith.extsi %j : i8 to i32
    %t = arith.addi %s, %x : i32
    scf.yield %t : i32
  }
  func.return %r : i32
}
