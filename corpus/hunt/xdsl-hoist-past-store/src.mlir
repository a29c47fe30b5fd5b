func.func @kernel(%a: memref<2xi8>, %n: i8) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %c2 step %c1 {
    %x = memref.load %a[%c0] : memref<2xi8>
    %y = arith.addi %x, %x : i8
    memref.store %y, %a[%c0] : memref<2xi8>
    memref.store %n, %a[%i] : memref<2xi8>
  }
  func.return
}
