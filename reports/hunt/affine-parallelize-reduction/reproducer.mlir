// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// A machine has no poison, so each op that could make some is checked first.

func.func @source_kernel(%m: memref<2xi8>, %x: i8) -> i8 {
  %r = affine.for %i = 0 to 2 iter_args(%a = %x) -> (i8) {
    %v = affine.load %m[%i] : memref<2xi8>
    func.call @source.check_line_4.0(%a, %v) : (i8, i8) -> ()
    %s = arith.addi %a, %v overflow<nsw> : i8
    affine.yield %s : i8
  }
  return %r : i8
}
func.func @source.check_line_4.0(%arg0: i8, %arg1: i8) {
  %0 = arith.extsi %arg0 : i8 to i17
  %1 = arith.extsi %arg1 : i8 to i17
  %2 = arith.addi %0, %1 : i17
  %c-128_i17 = arith.constant -128 : i17
  %3 = arith.cmpi slt, %2, %c-128_i17 : i17
  %c128_i17 = arith.constant 128 : i17
  %4 = arith.cmpi sge, %2, %c128_i17 : i17
  %5 = arith.ori %3, %4 : i1
  scf.if %5 {
    vector.print str "SOURCE FAULT: arith.addi on line 4 of the source breaks nsw: "
    vector.print %arg0 : i8 punctuation <no_punctuation>
    vector.print str " + "
    vector.print %arg1 : i8 punctuation <no_punctuation>
    vector.print str " does not fit i8\0A"
  }
  return
}
func.func @target_kernel(%arg0: memref<2xi8>, %arg1: i8) -> i8 {
  %0 = affine.parallel (%arg2) = (0) to (2) reduce ("addi") -> (i8) {
    %2 = affine.load %arg0[%arg2] : memref<2xi8>
    affine.yield %2 : i8
  }
  call @target.check_line_7.0(%arg1, %0) : (i8, i8) -> ()
  %1 = arith.addi %arg1, %0 overflow<nsw> : i8
  return %1 : i8
}
func.func @target.check_line_7.0(%arg0: i8, %arg1: i8) {
  %0 = arith.extsi %arg0 : i8 to i17
  %1 = arith.extsi %arg1 : i8 to i17
  %2 = arith.addi %0, %1 : i17
  %c-128_i17 = arith.constant -128 : i17
  %3 = arith.cmpi slt, %2, %c-128_i17 : i17
  %c128_i17 = arith.constant 128 : i17
  %4 = arith.cmpi sge, %2, %c128_i17 : i17
  %5 = arith.ori %3, %4 : i1
  scf.if %5 {
    vector.print str "WRONG: arith.addi on line 7 of the target breaks nsw: "
    vector.print %arg0 : i8 punctuation <no_punctuation>
    vector.print str " + "
    vector.print %arg1 : i8 punctuation <no_punctuation>
    vector.print str " does not fit i8\0A"
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<2xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<2xi8>)
  %c64_i8 = arith.constant 64 : i8
  %c0 = arith.constant 0 : index
  memref.store %c64_i8, %alloc[%c0] : memref<2xi8>
  %c1 = arith.constant 1 : index
  memref.store %c64_i8, %alloc[%c1] : memref<2xi8>
  %c-1_i8 = arith.constant -1 : i8
  %0 = call @source_kernel(%alloc, %c-1_i8) : (memref<2xi8>, i8) -> i8
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<2xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<2xi8>)
  memref.store %c64_i8, %alloc_0[%c0] : memref<2xi8>
  memref.store %c64_i8, %alloc_0[%c1] : memref<2xi8>
  %3 = call @target_kernel(%alloc_0, %c-1_i8) : (memref<2xi8>, i8) -> i8
  %4 = arith.cmpi ne, %0, %3 : i8
  vector.print str "result 0: the source gives "
  vector.print %0 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
