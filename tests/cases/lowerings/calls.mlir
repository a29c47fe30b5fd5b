func.func private @made(%v: i32) -> memref<3x2xi32> {
  %r = memref.alloc() : memref<3x2xi32>
  linalg.fill ins(%v : i32) outs(%r : memref<3x2xi32>)
  return %r : memref<3x2xi32>
}
func.func @calls(%v: i32, %i: index, %j: index) -> i32 attributes {llvm.emit_c_interface} {
  %r = func.call @made(%v) : (i32) -> memref<3x2xi32>
  %x = memref.load %r[%i, %j] : memref<3x2xi32>
  memref.dealloc %r : memref<3x2xi32>
  return %x : i32
}
