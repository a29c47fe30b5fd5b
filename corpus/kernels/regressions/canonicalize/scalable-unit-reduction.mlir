// The sum of a vector that has one lane only where vscale is 1.
func.func @f(%v: vector<[1]xi32>) -> i32 {
  %sum = vector.reduction <add>, %v : vector<[1]xi32> into i32
  return %sum : i32
}
