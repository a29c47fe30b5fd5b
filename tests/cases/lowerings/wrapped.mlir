func.func private @outside(memref<?xf32>) -> memref<4xf32> attributes {llvm.emit_c_interface}
func.func @wrapped(%a: memref<?xf32>, %i: index) -> (memref<4xf32>, f32) attributes {llvm.emit_c_interface} {
  %r = func.call @outside(%a) : (memref<?xf32>) -> memref<4xf32>
  %x = memref.load %r[%i] : memref<4xf32>
  return %r, %x : memref<4xf32>, f32
}
