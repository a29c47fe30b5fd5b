// Seen in xdsl-opt 0.75.0: remsi hoisted out of a zero-trip loop.
func.func @f(%a: memref<8xi32>, %n: i32, %k: i32) -> (i32) {
  %lb = arith.constant 0 : index
  %ub = arith.constant 0 : index
  %st = arith.constant 1 : index
  %r = scf.for  %i = %lb to %ub step %st iter_args(%s = %n) -> (i32)  {
    %x = arith.remsi %n, %k : i32
    %t = arith.addi %s, %x : i32
    scf.yield %t : i32
  }
  func.return %r : i32
}
