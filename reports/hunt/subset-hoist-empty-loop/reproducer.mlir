// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%t: tensor<?xi8>, %n: index) -> tensor<?xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  call @source.check_line_4.0(%c0, %n, %c1, %t) : (index, index, index, tensor<?xi8>) -> ()
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t) -> (tensor<?xi8>) {
    func.call @source.check_line_5.1(%a) : (tensor<?xi8>) -> ()
    %s = tensor.extract_slice %a[0] [1] [1] : tensor<?xi8> to tensor<1xi8>
    %w = arith.addi %s, %s : tensor<1xi8>
    func.call @source.check_line_7.2(%w, %a) : (tensor<1xi8>, tensor<?xi8>) -> ()
    %b = tensor.insert_slice %w into %a[0] [1] [1] : tensor<1xi8> into tensor<?xi8>
    scf.yield %b : tensor<?xi8>
  }
  return %r : tensor<?xi8>
}
func.func @source.check_line_4.0(%arg0: index, %arg1: index, %arg2: index, %arg3: tensor<?xi8>) {
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %arg2, %c0 : index
  scf.if %0 {
    vector.print str "SOURCE FAULT: scf.for on line 4 of the source has the step "
    %1 = arith.index_cast %arg2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @source.check_line_5.1(%arg0: tensor<?xi8>) {
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %arg0, %c0 : tensor<?xi8>
  %c1 = arith.constant 1 : index
  %0 = arith.cmpi slt, %c1, %c0 : index
  scf.if %0 {
    vector.print str "SOURCE FAULT: tensor.extract_slice on line 5 of the source has the sizes ["
    %9 = arith.index_cast %c1 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %1 = arith.subi %c1, %c1 : index
  %2 = arith.muli %1, %c1 : index
  %3 = arith.addi %c0, %2 : index
  %4 = arith.cmpi uge, %c0, %dim : index
  %5 = arith.cmpi uge, %3, %dim : index
  %6 = arith.ori %4, %5 : i1
  %7 = arith.cmpi sgt, %c1, %c0 : index
  %8 = arith.andi %6, %7 : i1
  scf.if %8 {
    vector.print str "SOURCE FAULT: tensor.extract_slice on line 5 of the source reaches from ["
    %9 = arith.index_cast %c0 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "] to ["
    %10 = arith.index_cast %3 : index to i64
    vector.print %10 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %11 = arith.index_cast %dim : index to i64
    vector.print %11 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @source.check_line_7.2(%arg0: tensor<1xi8>, %arg1: tensor<?xi8>) {
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %arg1, %c0 : tensor<?xi8>
  %c1 = arith.constant 1 : index
  %0 = arith.cmpi slt, %c1, %c0 : index
  scf.if %0 {
    vector.print str "SOURCE FAULT: tensor.insert_slice on line 7 of the source has the sizes ["
    %9 = arith.index_cast %c1 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %1 = arith.subi %c1, %c1 : index
  %2 = arith.muli %1, %c1 : index
  %3 = arith.addi %c0, %2 : index
  %4 = arith.cmpi uge, %c0, %dim : index
  %5 = arith.cmpi uge, %3, %dim : index
  %6 = arith.ori %4, %5 : i1
  %7 = arith.cmpi sgt, %c1, %c0 : index
  %8 = arith.andi %6, %7 : i1
  scf.if %8 {
    vector.print str "SOURCE FAULT: tensor.insert_slice on line 7 of the source reaches from ["
    %9 = arith.index_cast %c0 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "] to ["
    %10 = arith.index_cast %3 : index to i64
    vector.print %10 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %11 = arith.index_cast %dim : index to i64
    vector.print %11 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target_kernel(%arg0: tensor<?xi8>, %arg1: index) -> tensor<?xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  call @target.check_line_5.0(%arg0) : (tensor<?xi8>) -> ()
  %extracted_slice = tensor.extract_slice %arg0[0] [1] [1] : tensor<?xi8> to tensor<1xi8>
  call @target.check_line_6.1(%c0, %arg1, %c1, %arg0, %extracted_slice) : (index, index, index, tensor<?xi8>, tensor<1xi8>) -> ()
  %0:2 = scf.for %arg2 = %c0 to %arg1 step %c1 iter_args(%arg3 = %arg0, %arg4 = %extracted_slice) -> (tensor<?xi8>, tensor<1xi8>) {
    %1 = arith.addi %arg4, %arg4 : tensor<1xi8>
    scf.yield %arg3, %1 : tensor<?xi8>, tensor<1xi8>
  }
  call @target.check_line_10.2(%0#1, %0#0) : (tensor<1xi8>, tensor<?xi8>) -> ()
  %inserted_slice = tensor.insert_slice %0#1 into %0#0[0] [1] [1] : tensor<1xi8> into tensor<?xi8>
  return %inserted_slice : tensor<?xi8>
}
func.func @target.check_line_5.0(%arg0: tensor<?xi8>) {
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %arg0, %c0 : tensor<?xi8>
  %c1 = arith.constant 1 : index
  %0 = arith.cmpi slt, %c1, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: tensor.extract_slice on line 5 of the target has the sizes ["
    %9 = arith.index_cast %c1 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %1 = arith.subi %c1, %c1 : index
  %2 = arith.muli %1, %c1 : index
  %3 = arith.addi %c0, %2 : index
  %4 = arith.cmpi uge, %c0, %dim : index
  %5 = arith.cmpi uge, %3, %dim : index
  %6 = arith.ori %4, %5 : i1
  %7 = arith.cmpi sgt, %c1, %c0 : index
  %8 = arith.andi %6, %7 : i1
  scf.if %8 {
    vector.print str "WRONG: tensor.extract_slice on line 5 of the target reaches from ["
    %9 = arith.index_cast %c0 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "] to ["
    %10 = arith.index_cast %3 : index to i64
    vector.print %10 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %11 = arith.index_cast %dim : index to i64
    vector.print %11 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_6.1(%arg0: index, %arg1: index, %arg2: index, %arg3: tensor<?xi8>, %arg4: tensor<1xi8>) {
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %arg2, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: scf.for on line 6 of the target has the step "
    %1 = arith.index_cast %arg2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_10.2(%arg0: tensor<1xi8>, %arg1: tensor<?xi8>) {
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %arg1, %c0 : tensor<?xi8>
  %c1 = arith.constant 1 : index
  %0 = arith.cmpi slt, %c1, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: tensor.insert_slice on line 10 of the target has the sizes ["
    %9 = arith.index_cast %c1 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %1 = arith.subi %c1, %c1 : index
  %2 = arith.muli %1, %c1 : index
  %3 = arith.addi %c0, %2 : index
  %4 = arith.cmpi uge, %c0, %dim : index
  %5 = arith.cmpi uge, %3, %dim : index
  %6 = arith.ori %4, %5 : i1
  %7 = arith.cmpi sgt, %c1, %c0 : index
  %8 = arith.andi %6, %7 : i1
  scf.if %8 {
    vector.print str "WRONG: tensor.insert_slice on line 10 of the target reaches from ["
    %9 = arith.index_cast %c0 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "] to ["
    %10 = arith.index_cast %3 : index to i64
    vector.print %10 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %11 = arith.index_cast %dim : index to i64
    vector.print %11 : i64 punctuation <no_punctuation>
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
  %c0 = arith.constant 0 : index
  %2 = call @source_kernel(%cast, %c0) : (tensor<?xi8>, index) -> tensor<?xi8>
  vector.print str "running the target\0A"
  %3 = llvm.mlir.zero : !llvm.ptr
  %4 = llvm.call @fflush(%3) : (!llvm.ptr) -> i32
  %5 = tensor.empty() : tensor<0xi8>
  %6 = linalg.fill ins(%c0_i8 : i8) outs(%5 : tensor<0xi8>) -> tensor<0xi8>
  %cast_0 = tensor.cast %6 : tensor<0xi8> to tensor<?xi8>
  %7 = call @target_kernel(%cast_0, %c0) : (tensor<?xi8>, index) -> tensor<?xi8>
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
