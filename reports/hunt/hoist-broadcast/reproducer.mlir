// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: vector<2xi8>) -> vector<2xi8> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %c1_i8 = arith.constant 1 : i8
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %x) -> (vector<2xi8>) {
    %e = vector.extract %a[0] : i8 from vector<2xi8>
    %s = arith.addi %e, %c1_i8 : i8
    %b = vector.broadcast %s : i8 to vector<2xi8>
    scf.yield %b : vector<2xi8>
  }
  return %r : vector<2xi8>
}
func.func @target_kernel(%arg0: vector<2xi8>) -> vector<2xi8> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %c1_i8 = arith.constant 1 : i8
  %0 = vector.extract %arg0[0] : i8 from vector<2xi8>
  %1 = arith.addi %0, %c1_i8 : i8
  %2 = scf.for %arg1 = %c0 to %c2 step %c1 iter_args(%arg2 = %0) -> (i8) {
    scf.yield %1 : i8
  }
  %3 = vector.broadcast %2 : i8 to vector<2xi8>
  return %3 : vector<2xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<1> : vector<2xi8>
  %0 = call @source_kernel(%cst) : (vector<2xi8>) -> vector<2xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_0 = arith.constant dense<1> : vector<2xi8>
  %3 = call @target_kernel(%cst_0) : (vector<2xi8>) -> vector<2xi8>
  %4 = vector.extract %0[0] : i8 from vector<2xi8>
  %5 = vector.extract %3[0] : i8 from vector<2xi8>
  %6 = arith.cmpi ne, %4, %5 : i8
  vector.print str "result 0 at [0]: the source gives "
  vector.print %4 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %5 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %6 {
    vector.print str "WRONG: result 0 at [0] differs\0A"
  }
  %7 = vector.extract %0[1] : i8 from vector<2xi8>
  %8 = vector.extract %3[1] : i8 from vector<2xi8>
  %9 = arith.cmpi ne, %7, %8 : i8
  vector.print str "result 0 at [1]: the source gives "
  vector.print %7 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %8 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %9 {
    vector.print str "WRONG: result 0 at [1] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
