func.func @kernel(%m: memref<i8>, %x: i8) {
  %c8_i8 = arith.constant 8 : i8
  %c1_i8 = arith.constant 1 : i8
  %c2_i8 = arith.constant 2 : i8
  %ok = arith.cmpi ult, %x, %c8_i8 : i8
  %s = arith.shli %c1_i8, %x : i8
  %t = arith.cmpi sgt, %s, %c2_i8 : i8
  scf.if %ok {
    scf.if %t {
      memref.store %x, %m[] : memref<i8>
    }
  }
  return
}
