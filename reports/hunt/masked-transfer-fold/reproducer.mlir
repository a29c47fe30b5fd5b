// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// The lowering shares the bug, so the source avoids it: its affine.apply ops are written out in arith, its vectors pass through calls that nothing folds across, and it is bufferized with a copy before each write.

func.func @source_kernel(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>, %v2: vector<1xi1>) -> tensor<1xi8> {
  %c1 = arith.constant 0 : index
  %c3 = arith.constant 5 : i8
  %v4 = vector.transfer_read %arg0[%c1], %c3, %v2 {in_bounds = [true]} : tensor<1xi8>, vector<1xi8>
  %same4 = func.call @source_same4(%v4) : (vector<1xi8>) -> vector<1xi8>
  %v5 = vector.transfer_write %same4, %arg1[%c1] {in_bounds = [true]} : vector<1xi8>, tensor<1xi8>
  func.return %v5 : tensor<1xi8>
}
func.func @source_same4(%v: vector<1xi8>) -> vector<1xi8> {
  return %v : vector<1xi8>
}

func.func @target_kernel(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>, %arg2: vector<1xi1>) -> tensor<1xi8> {
  return %arg0 : tensor<1xi8>
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = arith.constant dense<[0]> : tensor<1xi8>
  %v2 = arith.constant dense<[0]> : tensor<1xi8>
  %v3 = arith.constant dense<[0]> : vector<1xi1>
  %v4 = func.call @source_kernel(%v1, %v2, %v3) : (tensor<1xi8>, tensor<1xi8>, vector<1xi1>) -> (tensor<1xi8>)
  vector.print str "running the target\0A"
  %v5 = llvm.mlir.zero : !llvm.ptr
  %v6 = llvm.call @fflush(%v5) : (!llvm.ptr) -> i32
  %v7 = arith.constant dense<[0]> : tensor<1xi8>
  %v8 = arith.constant dense<[0]> : tensor<1xi8>
  %v9 = arith.constant dense<[0]> : vector<1xi1>
  %v10 = func.call @target_kernel(%v7, %v8, %v9) : (tensor<1xi8>, tensor<1xi8>, vector<1xi1>) -> (tensor<1xi8>)
  %v11 = arith.constant 0 : index
  %v12 = tensor.extract %v4[%v11] : tensor<1xi8>
  %v13 = tensor.extract %v10[%v11] : tensor<1xi8>
  %v14 = arith.cmpi ne, %v12, %v13 : i8
  vector.print str "result 0 at [0]: the source gives "
  vector.print %v12 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v13 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v14 {
    vector.print str "WRONG: result 0 at [0] differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
