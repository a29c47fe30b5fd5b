// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%t: tensor<?xi8>, %c: i1) -> i8 {
  %c0 = arith.constant 0 : index
  %c0_i8 = arith.constant 0 : i8
  %r = scf.if %c -> (i8) {
    func.call @source.check_line_5.0(%t, %c0) : (tensor<?xi8>, index) -> ()
    %v = tensor.extract %t[%c0] : tensor<?xi8>
    scf.yield %v : i8
  } else {
    scf.yield %c0_i8 : i8
  }
  return %r : i8
}
func.func @source.check_line_5.0(%arg0: tensor<?xi8>, %arg1: index) {
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %arg0, %c0 : tensor<?xi8>
  %0 = arith.cmpi uge, %arg1, %dim : index
  scf.if %0 {
    vector.print str "SOURCE FAULT: tensor.extract on line 5 of the source reaches ["
    %1 = arith.index_cast %arg1 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %2 = arith.index_cast %dim : index to i64
    vector.print %2 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target_kernel(%t: tensor<?xi8>, %c: i1) -> i8 {
  %c0 = arith.constant 0 : index
  %c0_i8 = arith.constant 0 : i8
  call @target.check_line_5.0(%t, %c0) : (tensor<?xi8>, index) -> ()
  %v = tensor.extract %t[%c0] : tensor<?xi8>
  %r = scf.if %c -> (i8) {
    scf.yield %v : i8
  } else {
    scf.yield %c0_i8 : i8
  }
  return %r : i8
}
func.func @target.check_line_5.0(%arg0: tensor<?xi8>, %arg1: index) {
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %arg0, %c0 : tensor<?xi8>
  %0 = arith.cmpi uge, %arg1, %dim : index
  scf.if %0 {
    vector.print str "WRONG: tensor.extract on line 5 of the target reaches ["
    %1 = arith.index_cast %arg1 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %2 = arith.index_cast %dim : index to i64
    vector.print %2 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %0 = tensor.empty() : tensor<0xi8>
  %c0_i8 = arith.constant 0 : i8
  %1 = linalg.fill ins(%c0_i8 : i8) outs(%0 : tensor<0xi8>) -> tensor<0xi8>
  %cast = tensor.cast %1 : tensor<0xi8> to tensor<?xi8>
  %false = arith.constant false
  %2 = call @source_kernel(%cast, %false) : (tensor<?xi8>, i1) -> i8
  vector.print str "running the target\0A"
  %3 = llvm.mlir.zero : !llvm.ptr
  %4 = llvm.call @fflush(%3) : (!llvm.ptr) -> i32
  %5 = tensor.empty() : tensor<0xi8>
  %6 = linalg.fill ins(%c0_i8 : i8) outs(%5 : tensor<0xi8>) -> tensor<0xi8>
  %cast_0 = tensor.cast %6 : tensor<0xi8> to tensor<?xi8>
  %7 = call @target_kernel(%cast_0, %false) : (tensor<?xi8>, i1) -> i8
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
