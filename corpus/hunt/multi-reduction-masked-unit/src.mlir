func.func @kernel(%x: vector<1xi8>, %a: i8, %n: index) -> i8 {
  %m = vector.create_mask %n : vector<1xi1>
  %r = vector.mask %m { vector.multi_reduction <add>, %x, %a [0] : vector<1xi8> to i8 } : vector<1xi1> -> i8
  return %r : i8
}
