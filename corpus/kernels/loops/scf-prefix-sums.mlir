// Running sums along each row, in place: each step reads what the last one wrote.
func.func @scf_prefix_sums(%a: memref<3x5xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  scf.for %i = %c0 to %c3 step %c1 {
    scf.for %j = %c1 to %c5 step %c1 {
      %before = arith.subi %j, %c1 : index
      %x = memref.load %a[%i, %before] : memref<3x5xi32>
      %y = memref.load %a[%i, %j] : memref<3x5xi32>
      %sum = arith.addi %x, %y : i32
      memref.store %sum, %a[%i, %j] : memref<3x5xi32>
    }
  }
  return
}
