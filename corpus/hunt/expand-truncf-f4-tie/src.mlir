func.func @kernel(%b: i1) -> i4 {
  %c1_f32 = arith.constant 1.0 : f32
  %h = arith.constant 2.5 : f32
  %x = arith.select %b, %h, %c1_f32 : f32
  %n = arith.truncf %x : f32 to f4E2M1FN
  %r = arith.bitcast %n : f4E2M1FN to i4
  return %r : i4
}
