// verdict: proved
func.func private @ext(memref<2xi32>)
func.func @f(%a: memref<2xi32>) -> memref<2xi32> { %p = ub.poison : memref<2xi32>
  func.call @ext(%p) : (memref<2xi32>) -> ()
  return %p : memref<2xi32> }
// -----
func.func private @ext(memref<2xi32>)
func.func @f(%a: memref<2xi32>) -> memref<2xi32> { %p = ub.poison : memref<2xi32>
  func.call @ext(%a) : (memref<2xi32>) -> ()
  return %a : memref<2xi32> }
