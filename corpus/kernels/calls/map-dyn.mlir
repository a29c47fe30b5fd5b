// A loop over a dynamic size, whose body is two calls.
func.func private @blend(%a: f32, %b: f32) -> f32 {
  %half = arith.constant 0.5 : f32
  %part = arith.mulf %b, %half : f32
  %r = arith.addf %a, %part : f32
  return %r : f32
}
func.func private @excess(%a: f32, %b: f32) -> f32 {
  %r = arith.subf %a, %b : f32
  return %r : f32
}
func.func @map_dyn(%m: memref<?xf32>, %gain: f32, %floor: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %m[%i] : memref<?xf32>
    %y = func.call @blend(%x, %gain) : (f32, f32) -> f32
    %z = func.call @excess(%y, %floor) : (f32, f32) -> f32
    memref.store %z, %m[%i] : memref<?xf32>
  }
  return
}
