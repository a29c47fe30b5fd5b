func.func @kernel(%x: vector<2xi8>) -> vector<2xi8> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %c1_i8 = arith.constant 1 : i8
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %x) -> vector<2xi8> {
    %e = vector.extract %a[0] : i8 from vector<2xi8>
    %s = arith.addi %e, %c1_i8 : i8
    %b = vector.broadcast %s : i8 to vector<2xi8>
    scf.yield %b : vector<2xi8>
  }
  return %r : vector<2xi8>
}
