// A structured op may make its calls in any order.
// verdict: counterexample
func.func private @e(i32)
func.func @f(%arg0: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %arg1 = %c0 to %c4 step %c1 {
    %0 = memref.load %arg0[%arg1] : memref<4xi32>
    func.call @e(%0) : (i32) -> ()
  }
  return
}
// -----
func.func private @e(i32)
func.func @f(%arg0: memref<4xi32>) {
  linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : memref<4xi32>) {
  ^bb0(%in: i32):
    func.call @e(%in) : (i32) -> ()
    linalg.yield
  }
  return
}
