// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// The source is not run. Its values are the validator's, by its specification.

memref.global "private" constant @target___constant_1x2xi32 : memref<1x2xi32> = dense<[[1, 2]]> {alignment = 64 : i64}
func.func @target_kernel() -> (tensor<1x1xi32>, tensor<1x1xi32>) {
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %c2147483647_i32 = arith.constant 2147483647 : i32
  %c-2147483648_i32 = arith.constant -2147483648 : i32
  %0 = memref.get_global @target___constant_1x2xi32 : memref<1x2xi32>
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<1x1xi32>
  %alloc_0 = memref.alloc() {alignment = 64 : i64} : memref<1x1xi32>
  linalg.fill ins(%c-2147483648_i32 : i32) outs(%alloc : memref<1x1xi32>)
  linalg.fill ins(%c2147483647_i32 : i32) outs(%alloc_0 : memref<1x1xi32>)
  scf.for %arg0 = %c0 to %c1 step %c1 {
    scf.for %arg1 = %c0 to %c2 step %c1 {
      %3 = memref.load %0[%arg0, %arg1] : memref<1x2xi32>
      %4 = arith.index_cast %arg1 : index to i32
      %5:2 = scf.for %arg2 = %c0 to %c1 step %c1 iter_args(%arg3 = %3, %arg4 = %4) -> (i32, i32) {
        %6 = memref.load %alloc[%arg0, %arg2] : memref<1x1xi32>
        %7 = memref.load %alloc_0[%arg0, %arg2] : memref<1x1xi32>
        %8 = arith.cmpi sge, %arg3, %6 : i32
        %9 = arith.cmpi sge, %6, %arg3 : i32
        %10 = arith.cmpi eq, %8, %9 : i1
        %11 = arith.cmpi slt, %arg4, %7 : i32
        %12 = arith.andi %10, %11 : i1
        %13 = arith.ori %8, %12 : i1
        %14 = arith.select %8, %arg3, %6 : i32
        %15 = arith.select %13, %arg4, %7 : i32
        memref.store %14, %alloc[%arg0, %arg2] : memref<1x1xi32>
        memref.store %15, %alloc_0[%arg0, %arg2] : memref<1x1xi32>
        %16 = arith.select %8, %6, %arg3 : i32
        %17 = arith.select %13, %7, %arg4 : i32
        scf.yield %16, %17 : i32, i32
      }
    }
  }
  %1 = bufferization.to_tensor %alloc_0 restrict : memref<1x1xi32> to tensor<1x1xi32>
  %2 = bufferization.to_tensor %alloc restrict : memref<1x1xi32> to tensor<1x1xi32>
  return %2, %1 : tensor<1x1xi32>, tensor<1x1xi32>
}
func.func @main() {
  vector.print str "running the target\0A"
  %0:2 = call @target_kernel() : () -> (tensor<1x1xi32>, tensor<1x1xi32>)
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0#0[%c0, %c0] : tensor<1x1xi32>
  %c1_i32 = arith.constant 1 : i32
  %1 = arith.cmpi ne, %c1_i32, %extracted : i32
  vector.print str "result 0 at [0, 0]: the source gives "
  vector.print %c1_i32 : i32 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted : i32 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %1 {
    vector.print str "WRONG: result 0 at [0, 0] differs\0A"
  }
  %extracted_0 = tensor.extract %0#1[%c0, %c0] : tensor<1x1xi32>
  %c0_i32 = arith.constant 0 : i32
  %2 = arith.cmpi ne, %c0_i32, %extracted_0 : i32
  vector.print str "result 1 at [0, 0]: the source gives "
  vector.print %c0_i32 : i32 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_0 : i32 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %2 {
    vector.print str "WRONG: result 1 at [0, 0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
