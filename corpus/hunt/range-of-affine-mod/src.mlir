func.func @kernel(%x: i2) -> i1 {
  %c7 = arith.constant 7 : index
  %n = arith.index_castui %x : i2 to index
  %m = affine.apply affine_map<(d) -> ((d + 6) mod 8)>(%n)
  %r = arith.cmpi eq, %m, %c7 : index
  return %r : i1
}
