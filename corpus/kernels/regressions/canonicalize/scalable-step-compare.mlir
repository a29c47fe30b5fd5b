// Which lanes are among the first four.
func.func @f() -> vector<[4]xi1> {
  %lanes = vector.step : vector<[4]xindex>
  %four = arith.constant dense<4> : vector<[4]xindex>
  %first = arith.cmpi ult, %lanes, %four : vector<[4]xindex>
  return %first : vector<[4]xi1>
}
