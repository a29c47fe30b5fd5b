module {
  func.func @kernel(%arg0: memref<2xi8>, %arg1: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c0_i8 = arith.constant 0 : i8
    %alloca = memref.alloca() : memref<2xi8, #gpu.address_space<private>>
    %alloca_0 = memref.alloca(%arg1) : memref<?x1xi8, #gpu.address_space<private>>
    scf.for %arg2 = %c0 to %arg1 step %c1 {
      %0 = vector.transfer_read %arg0[%arg2], %c0_i8 : memref<2xi8>, vector<1xi8>
      vector.transfer_write %0, %alloca_0[%arg2, %c0] {in_bounds = [true]} : vector<1xi8>, memref<?x1xi8, #gpu.address_space<private>>
    }
    scf.for %arg2 = %c0 to %arg1 step %c1 {
      %0 = vector.transfer_read %alloca_0[%arg2, %c0], %c0_i8 {in_bounds = [true]} : memref<?x1xi8, #gpu.address_space<private>>, vector<1xi8>
      vector.transfer_write %0, %alloca[%arg2] : vector<1xi8>, memref<2xi8, #gpu.address_space<private>>
    }
    return
  }
}
