func.func @kernel(%a: memref<?xi8>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %a[%c0] : memref<?xi8>
    %y = arith.addi %x, %x : i8
    memref.store %y, %a[%c0] : memref<?xi8>
  }
  func.return
}
