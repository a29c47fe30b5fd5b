// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%n: index) -> vector<2xi1> {
  %m = vector.create_mask %n : vector<2xi1>
  return %m : vector<2xi1>
}
func.func @target_kernel(%arg0: index) -> vector<2xi1> {
  %cst = arith.constant dense<[0, 1]> : vector<2xi32>
  %0 = arith.index_cast %arg0 : index to i32
  %1 = llvm.mlir.poison : vector<2xi32>
  %2 = llvm.mlir.constant(0 : i32) : i32
  %3 = llvm.insertelement %0, %1[%2 : i32] : vector<2xi32>
  %4 = llvm.shufflevector %3, %1 [0, 0] : vector<2xi32>
  %5 = arith.cmpi sgt, %4, %cst : vector<2xi32>
  return %5 : vector<2xi1>
}
func.func @main() {
  vector.print str "running the source\0A"
  %c2147483648 = arith.constant 2147483648 : index
  %0 = call @source_kernel(%c2147483648) : (index) -> vector<2xi1>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c2147483648) : (index) -> vector<2xi1>
  %4 = vector.extract %0[0] : i1 from vector<2xi1>
  %5 = vector.extract %3[0] : i1 from vector<2xi1>
  %6 = arith.cmpi ne, %4, %5 : i1
  vector.print str "result 0 at [0]: the source gives "
  vector.print %4 : i1 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %5 : i1 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %6 {
    vector.print str "WRONG: result 0 at [0] differs\0A"
  }
  %7 = vector.extract %0[1] : i1 from vector<2xi1>
  %8 = vector.extract %3[1] : i1 from vector<2xi1>
  %9 = arith.cmpi ne, %7, %8 : i1
  vector.print str "result 0 at [1]: the source gives "
  vector.print %7 : i1 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %8 : i1 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %9 {
    vector.print str "WRONG: result 0 at [1] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
