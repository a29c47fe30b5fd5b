func.func @kernel(%m: memref<2xi8>, %v: vector<1xi8>, %i: index) {
  vector.transfer_write %v, %m[%i] : vector<1xi8>, memref<2xi8>
  return
}
