func.func @kernel(%a: vector<1xi8>, %n: index) -> i8 {
  %m = vector.create_mask %n : vector<1xi1>
  %r = vector.mask %m { vector.reduction <add>, %a : vector<1xi8> into i8 } : vector<1xi1> -> i8
  return %r : i8
}
