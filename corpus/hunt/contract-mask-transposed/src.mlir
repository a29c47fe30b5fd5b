func.func @kernel(%a: vector<2x2xi8>, %b: vector<2x2xi8>, %c: vector<2x2xi8>, %m: vector<2x2x2xi1>) -> vector<2x2xi8> {
  %r = vector.mask %m { vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (j, i)>], iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %c : vector<2x2xi8>, vector<2x2xi8> into vector<2x2xi8> } : vector<2x2x2xi1> -> vector<2x2xi8>
  return %r : vector<2x2xi8>
}
