// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.
// Poison may turn into any value. The target's ub.poison is 0 here.

func.func @source_kernel(%a: tensor<1xi8>, %b: tensor<1xi8>) -> tensor<1xi8> {
  %r = linalg.div ins(%a, %b : tensor<1xi8>, tensor<1xi8>) outs(%a : tensor<1xi8>) -> tensor<1xi8>
  return %r : tensor<1xi8>
}
func.func @source.check_line_2.0(%arg0: i8, %arg1: i8) {
  %c0_i8 = arith.constant 0 : i8
  %0 = arith.cmpi eq, %arg1, %c0_i8 : i8
  scf.if %0 {
    vector.print str "SOURCE FAULT: arith.divsi on line 2 of the source divides "
    vector.print %arg0 : i8 punctuation <no_punctuation>
    vector.print str " by zero\0A"
    llvm.call @abort() : () -> ()
  }
  %c-128_i8 = arith.constant -128 : i8
  %1 = arith.cmpi eq, %arg0, %c-128_i8 : i8
  %c-1_i8 = arith.constant -1 : i8
  %2 = arith.cmpi eq, %arg1, %c-1_i8 : i8
  %3 = arith.andi %1, %2 : i1
  scf.if %3 {
    vector.print str "SOURCE FAULT: arith.divsi on line 2 of the source divides "
    vector.print %arg0 : i8 punctuation <no_punctuation>
    vector.print str " by -1\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target_kernel(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>) -> tensor<1xi8> {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %c0_i8 = arith.constant 0 : i8
  %0 = vector.create_mask %c1 : vector<2xi1>
  %1 = vector.mask %0 { vector.transfer_read %arg0[%c0], %c0_i8 {in_bounds = [true]} : tensor<1xi8>, vector<2xi8> } : vector<2xi1> -> vector<2xi8>
  %c0_i8_0 = arith.constant 0 : i8
  %2 = vector.mask %0 { vector.transfer_read %arg1[%c0], %c0_i8_0 {in_bounds = [true]} : tensor<1xi8>, vector<2xi8> } : vector<2xi1> -> vector<2xi8>
  %c0_i8_1 = arith.constant 0 : i8
  %3 = vector.mask %0 { vector.transfer_read %arg0[%c0], %c0_i8_1 {in_bounds = [true]} : tensor<1xi8>, vector<2xi8> } : vector<2xi1> -> vector<2xi8>
  call @target.check_line_12.0(%1, %2) : (vector<2xi8>, vector<2xi8>) -> ()
  %4 = arith.divsi %1, %2 : vector<2xi8>
  %c0_0 = arith.constant 0 : index
  %5 = vector.mask %0 { vector.transfer_write %4, %arg0[%c0_0] {in_bounds = [true]} : vector<2xi8>, tensor<1xi8> } : vector<2xi1> -> tensor<1xi8>
  return %5 : tensor<1xi8>
}
func.func @target.check_line_12.0(%arg0: vector<2xi8>, %arg1: vector<2xi8>) {
  %cst = arith.constant dense<0> : vector<2xi8>
  %0 = arith.cmpi eq, %arg1, %cst : vector<2xi8>
  %1 = vector.shape_cast %0 : vector<2xi1> to vector<2xi1>
  %2 = vector.reduction <or>, %1 : vector<2xi1> into i1
  scf.if %2 {
    vector.print str "WRONG: arith.divsi on line 12 of the target divides "
    vector.print %arg0 : vector<2xi8> punctuation <no_punctuation>
    vector.print str " by zero\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<0> : tensor<1xi8>
  %cst_0 = arith.constant dense<1> : tensor<1xi8>
  %0 = call @source_kernel(%cst, %cst_0) : (tensor<1xi8>, tensor<1xi8>) -> tensor<1xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_1 = arith.constant dense<0> : tensor<1xi8>
  %cst_2 = arith.constant dense<1> : tensor<1xi8>
  %3 = call @target_kernel(%cst_1, %cst_2) : (tensor<1xi8>, tensor<1xi8>) -> tensor<1xi8>
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
