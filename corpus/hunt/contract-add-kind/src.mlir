func.func @kernel(%a: vector<2x2xi8>, %b: vector<2xi8>, %c: vector<2xi8>) -> vector<2xi8> {
  %z = arith.constant dense<0> : vector<2xi8>
  %t = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<maxsi>} %a, %b, %z : vector<2x2xi8>, vector<2xi8> into vector<2xi8>
  %r = arith.addi %t, %c : vector<2xi8>
  return %r : vector<2xi8>
}
