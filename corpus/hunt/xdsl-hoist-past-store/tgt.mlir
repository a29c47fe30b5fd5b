builtin.module {
  func.func @kernel(%a: memref<2xi8>, %n: i8) {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %x = memref.load %a[%c0] : memref<2xi8>
    %0 = scf.for %i = %c0 to %c2 step %c1 iter_args(%x_1 = %x) -> (i8) {
      %y = arith.addi %x_1, %x_1 : i8
      memref.store %n, %a[%i] : memref<2xi8>
      scf.yield %y : i8
    }
    memref.store %0, %a[%c0] : memref<2xi8>
    func.return
  }
}
