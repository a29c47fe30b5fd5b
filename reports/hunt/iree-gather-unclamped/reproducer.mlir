// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.
// The source is not run. Its values are the validator's, by its specification.

func.func @target_kernel(%arg0: tensor<2x2xi8>, %arg1: tensor<1x1xi32>) -> tensor<1x2xi8> {
  %0 = tensor.empty() : tensor<1x1x2xi8>
  call @target.check_line_6.0(%arg1, %0) : (tensor<1x1xi32>, tensor<1x1x2xi8>) -> ()
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg1 : tensor<1x1xi32>) outs(%0 : tensor<1x1x2xi8>) {
  ^bb0(%in: i32, %out: i8):
    %2 = arith.index_cast %in : i32 to index
    %3 = linalg.index 2 : index
    func.call @target.check_line_10.1(%arg0, %2, %3) : (tensor<2x2xi8>, index, index) -> ()
    %extracted = tensor.extract %arg0[%2, %3] : tensor<2x2xi8>
    linalg.yield %extracted : i8
  } -> tensor<1x1x2xi8>
  %collapsed = tensor.collapse_shape %1 [[0], [1, 2]] : tensor<1x1x2xi8> into tensor<1x2xi8>
  return %collapsed : tensor<1x2xi8>
}
func.func @target.check_line_6.0(%arg0: tensor<1x1xi32>, %arg1: tensor<1x1x2xi8>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  scf.for %arg2 = %c0 to %c1 step %c1 {
    scf.for %arg3 = %c0 to %c1 step %c1 {
      scf.for %arg4 = %c0 to %c2 step %c1 {
      }
    }
  }
  return
}
func.func @target.check_line_10.1(%arg0: tensor<2x2xi8>, %arg1: index, %arg2: index) {
  %c2 = arith.constant 2 : index
  %0 = arith.cmpi uge, %arg1, %c2 : index
  %1 = arith.cmpi uge, %arg2, %c2 : index
  %2 = arith.ori %0, %1 : i1
  scf.if %2 {
    vector.print str "WRONG: tensor.extract on line 10 of the target reaches ["
    %3 = arith.index_cast %arg1 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %4 = arith.index_cast %arg2 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %5 = arith.index_cast %c2 : index to i64
    vector.print %5 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %6 = arith.index_cast %c2 : index to i64
    vector.print %6 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @main() {
  vector.print str "running the target\0A"
  %cst = arith.constant dense<0> : tensor<2x2xi8>
  %cst_0 = arith.constant dense<-1> : tensor<1x1xi32>
  %0 = call @target_kernel(%cst, %cst_0) : (tensor<2x2xi8>, tensor<1x1xi32>) -> tensor<1x2xi8>
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
