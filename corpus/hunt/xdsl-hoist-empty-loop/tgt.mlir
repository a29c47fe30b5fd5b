builtin.module {
  func.func @kernel(%a: memref<?xi8>, %n: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %x = memref.load %a[%c0] : memref<?xi8>
    %0 = scf.for %i = %c0 to %n step %c1 iter_args(%x_1 = %x) -> (i8) {
      %y = arith.addi %x_1, %x_1 : i8
      scf.yield %y : i8
    }
    memref.store %0, %a[%c0] : memref<?xi8>
    func.return
  }
}
