func.func @kernel(%m: memref<2xi8, strided<[-1], offset: 1>>) -> i8 {
  %c1 = arith.constant 1 : index
  %v = memref.load %m[%c1] : memref<2xi8, strided<[-1], offset: 1>>
  return %v : i8
}
