// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%a: vector<1xi8>, %n: index) -> i8 {
  %m = vector.create_mask %n : vector<1xi1>
  %r = vector.mask %m { vector.reduction <add>, %a : vector<1xi8> into i8 } : vector<1xi1> -> i8
  return %r : i8
}
func.func @target_kernel(%arg0: vector<1xi8>, %arg1: index) -> i8 {
  %0 = vector.extract %arg0[0] : i8 from vector<1xi8>
  return %0 : i8
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<1> : vector<1xi8>
  %c0 = arith.constant 0 : index
  %0 = call @source_kernel(%cst, %c0) : (vector<1xi8>, index) -> i8
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_0 = arith.constant dense<1> : vector<1xi8>
  %3 = call @target_kernel(%cst_0, %c0) : (vector<1xi8>, index) -> i8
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
