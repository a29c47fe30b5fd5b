// A scaled dot product, with work that could leave the loop and work done twice.
func.func @scf_dot(%a: memref<7xi32>, %b: memref<7xi32>, %scale: i32, %init: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 7 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %init) -> (i32) {
    %twice = arith.addi %scale, %scale : i32
    %again = arith.addi %scale, %scale : i32
    %same = arith.addi %i, %c0 : index
    %x = memref.load %a[%i] : memref<7xi32>
    %y = memref.load %b[%same] : memref<7xi32>
    %left = arith.muli %x, %twice : i32
    %right = arith.muli %y, %again : i32
    %product = arith.muli %left, %right : i32
    %next = arith.addi %acc, %product : i32
    scf.yield %next : i32
  }
  return %r : i32
}
