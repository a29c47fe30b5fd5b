func.func @kernel(%a: vector<2x2xi8>, %b: vector<2xi8>, %c: vector<2xi8>) -> vector<2xi8> {
  %t = vector.transpose %a, [1, 0] : vector<2x2xi8> to vector<2x2xi8>
  %r = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<maxsi>} %t, %b, %c : vector<2x2xi8>, vector<2xi8> into vector<2xi8>
  return %r : vector<2xi8>
}
