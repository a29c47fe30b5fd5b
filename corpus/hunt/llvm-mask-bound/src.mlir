func.func @kernel(%n: index) -> vector<2xi1> {
  %m = vector.create_mask %n : vector<2xi1>
  return %m : vector<2xi1>
}
