func.func @kernel(%a: memref<i8>, %b: memref<i8>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %c2 step %c1 {
    %x = memref.load %a[] : memref<i8>
    %z = memref.load %b[] : memref<i8>
    %y = arith.addi %x, %z : i8
    memref.store %y, %a[] : memref<i8>
  }
  func.return
}
func.func @caller(%a: memref<i8>) {
  func.call @kernel(%a, %a) : (memref<i8>, memref<i8>) -> ()
  func.return
}
