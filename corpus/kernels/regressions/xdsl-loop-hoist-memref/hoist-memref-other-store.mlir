// Seen in xdsl-opt 0.75.0: Ignores another store to the same memref (the docstring disclaims
// aliasing).
func.func @f(%a: memref<4xi32>, %n: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %x = memref.load %a[%c0] : memref<4xi32>
    %y = arith.addi %x, %x : i32
    memref.store %y, %a[%c0] : memref<4xi32>
    memref.store %n, %a[%i] : memref<4xi32>
  }
  func.return
}
