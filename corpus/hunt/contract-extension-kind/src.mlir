func.func @kernel(%a: vector<2x2xi8>, %b: vector<2xi8>, %c: vector<2xi16>) -> vector<2xi16> {
  %x = arith.extsi %a : vector<2x2xi8> to vector<2x2xi16>
  %y = arith.extsi %b : vector<2xi8> to vector<2xi16>
  %r = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<maxsi>} %x, %y, %c : vector<2x2xi16>, vector<2xi16> into vector<2xi16>
  return %r : vector<2xi16>
}
