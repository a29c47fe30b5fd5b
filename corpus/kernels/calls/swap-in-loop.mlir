// Reverses a buffer through a helper that has effects, and an argument that it never uses.
func.func private @swap(%m: memref<6xi32>, %i: index, %j: index, %unused: index) {
  %a = memref.load %m[%i] : memref<6xi32>
  %b = memref.load %m[%j] : memref<6xi32>
  memref.store %b, %m[%i] : memref<6xi32>
  memref.store %a, %m[%j] : memref<6xi32>
  return
}
func.func @swap_in_loop(%m: memref<6xi32>, %other: memref<6xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  scf.for %i = %c0 to %c3 step %c1 {
    %j = arith.subi %c5, %i : index
    func.call @swap(%m, %i, %j, %c3) : (memref<6xi32>, index, index, index) -> ()
  }
  call @swap(%other, %c1, %c3, %c0) : (memref<6xi32>, index, index, index) -> ()
  return
}
