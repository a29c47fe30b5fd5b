// verdict: counterexample
func.func private @p() attributes {llvm.readnone}
func.func @f(%a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %n = memref.dim %a, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 { memref.store %i1, %a[%i] : memref<?xi32>
  memref.store %i0, %b[%i] : memref<?xi32>
   }
  func.call @p() : () -> ()
  ub.unreachable }
// -----
func.func private @p() attributes {llvm.readnone}
func.func @f(%a: memref<?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %n = memref.dim %a, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 { memref.store %i1, %a[%i] : memref<?xi32>
  memref.store %i0, %b[%i] : memref<?xi32>
  %v = memref.load %a[%i] : memref<?xi32>
  %d = arith.divui %i1, %v : i32 }
  func.call @p() : () -> ()
  ub.unreachable }
