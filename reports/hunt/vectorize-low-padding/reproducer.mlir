// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: tensor<2x5xi8>) -> (tensor<3x8xi8>) {
  %c4 = arith.constant 0 : i8
  %v1 = tensor.pad %arg0 low[0, 1] high[1, 2] {
    ^bb0(%v2: index, %v3: index):
    tensor.yield %c4 : i8
  } : tensor<2x5xi8> to tensor<3x8xi8>
  func.return %v1 : tensor<3x8xi8>
}

func.func @target_kernel(%arg0: tensor<2x5xi8>) -> tensor<3x8xi8> {
  %c0_i8 = arith.constant 0 : i8
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %0 = vector.create_mask %c2, %c5 : vector<3x9xi1>
  %1 = vector.mask %0 { vector.transfer_read %arg0[%c0, %c0], %c0_i8 {in_bounds = [true, true]} : tensor<2x5xi8>, vector<3x9xi8> } : vector<3x9xi1> -> vector<3x9xi8>
  %2 = tensor.empty() : tensor<3x8xi8>
  %c0_0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %3 = vector.create_mask %c3, %c8 : vector<3x9xi1>
  %4 = vector.mask %3 { vector.transfer_write %1, %2[%c0_0, %c0_0] {in_bounds = [true, true]} : vector<3x9xi8>, tensor<3x8xi8> } : vector<3x9xi1> -> tensor<3x8xi8>
  return %4 : tensor<3x8xi8>
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = arith.constant dense<[[0, 0, 0, 1, 2], [0, 0, 0, 0, 0]]> : tensor<2x5xi8>
  %v2 = func.call @source_kernel(%v1) : (tensor<2x5xi8>) -> (tensor<3x8xi8>)
  vector.print str "running the target\0A"
  %v3 = llvm.mlir.zero : !llvm.ptr
  %v4 = llvm.call @fflush(%v3) : (!llvm.ptr) -> i32
  %v5 = arith.constant dense<[[0, 0, 0, 1, 2], [0, 0, 0, 0, 0]]> : tensor<2x5xi8>
  %v6 = func.call @target_kernel(%v5) : (tensor<2x5xi8>) -> (tensor<3x8xi8>)
  %v7 = arith.constant 0 : index
  %v8 = arith.constant 3 : index
  %v9 = tensor.extract %v2[%v7, %v8] : tensor<3x8xi8>
  %v10 = tensor.extract %v6[%v7, %v8] : tensor<3x8xi8>
  %v11 = arith.cmpi ne, %v9, %v10 : i8
  vector.print str "result 0 at [0, 3]: the source gives "
  vector.print %v9 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v10 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v11 {
    vector.print str "WRONG: result 0 at [0, 3] differs\0A"
  }
  %v12 = arith.constant 4 : index
  %v13 = tensor.extract %v2[%v7, %v12] : tensor<3x8xi8>
  %v14 = tensor.extract %v6[%v7, %v12] : tensor<3x8xi8>
  %v15 = arith.cmpi ne, %v13, %v14 : i8
  vector.print str "result 0 at [0, 4]: the source gives "
  vector.print %v13 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v14 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v15 {
    vector.print str "WRONG: result 0 at [0, 4] differs\0A"
  }
  %v16 = arith.constant 5 : index
  %v17 = tensor.extract %v2[%v7, %v16] : tensor<3x8xi8>
  %v18 = tensor.extract %v6[%v7, %v16] : tensor<3x8xi8>
  %v19 = arith.cmpi ne, %v17, %v18 : i8
  vector.print str "result 0 at [0, 5]: the source gives "
  vector.print %v17 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v18 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v19 {
    vector.print str "WRONG: result 0 at [0, 5] differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
