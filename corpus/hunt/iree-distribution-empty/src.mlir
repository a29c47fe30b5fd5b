func.func @kernel(%m: memref<2xi8>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i8 = arith.constant 0 : i8
  %t = memref.alloca() : memref<2xi8, #gpu.address_space<private>>
  scf.for %i = %c0 to %n step %c1 {
    %v = vector.transfer_read %m[%i], %c0_i8 : memref<2xi8>, vector<1xi8>
    vector.transfer_write %v, %t[%i] : vector<1xi8>, memref<2xi8, #gpu.address_space<private>>
  }
  return
}
