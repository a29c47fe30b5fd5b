// verdict: unknown
func.func private @e()
func.func private @u(memref<4xi32>)
func.func private @get() -> memref<4xi32>
func.func private @p(i32)
func.func @f() {
  %k1 = arith.constant 1 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<4xi32>)
  func.call @u(%a) : (memref<4xi32>) -> ()
  memref.dealloc %a : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%b : memref<4xi32>)
  func.call @u(%b) : (memref<4xi32>) -> ()
  memref.dealloc %b : memref<4xi32>
  return
}
// -----
func.func private @e()
func.func private @u(memref<4xi32>)
func.func private @get() -> memref<4xi32>
func.func private @p(i32)
func.func @f() {
  %k1 = arith.constant 1 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<4xi32>)
  func.call @u(%a) : (memref<4xi32>) -> ()
  linalg.fill ins(%k1 : i32) outs(%a : memref<4xi32>)
  func.call @u(%a) : (memref<4xi32>) -> ()
  memref.dealloc %a : memref<4xi32>
  return
}
