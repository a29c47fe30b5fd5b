// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%a: vector<2x2xi8>, %b: vector<2xi8>, %c: vector<2xi16>) -> vector<2xi16> {
  %x = arith.extsi %a : vector<2x2xi8> to vector<2x2xi16>
  %y = arith.extsi %b : vector<2xi8> to vector<2xi16>
  %r = vector.contract {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<maxsi>} %x, %y, %c : vector<2x2xi16>, vector<2xi16> into vector<2xi16>
  return %r : vector<2xi16>
}
func.func @target_kernel(%arg0: vector<2x2xi8>, %arg1: vector<2xi8>, %arg2: vector<2xi16>) -> vector<2xi16> {
  %0 = vector.contract {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %arg0, %arg1, %arg2 : vector<2x2xi8>, vector<2xi8> into vector<2xi16>
  return %0 : vector<2xi16>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<[[7, 0], [0, 0]]> : vector<2x2xi8>
  %cst_0 = arith.constant dense<[3, 0]> : vector<2xi8>
  %cst_1 = arith.constant dense<[1, 0]> : vector<2xi16>
  %0 = call @source_kernel(%cst, %cst_0, %cst_1) : (vector<2x2xi8>, vector<2xi8>, vector<2xi16>) -> vector<2xi16>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_2 = arith.constant dense<[[7, 0], [0, 0]]> : vector<2x2xi8>
  %cst_3 = arith.constant dense<[3, 0]> : vector<2xi8>
  %cst_4 = arith.constant dense<[1, 0]> : vector<2xi16>
  %3 = call @target_kernel(%cst_2, %cst_3, %cst_4) : (vector<2x2xi8>, vector<2xi8>, vector<2xi16>) -> vector<2xi16>
  %4 = vector.extract %0[0] : i16 from vector<2xi16>
  %5 = vector.extract %3[0] : i16 from vector<2xi16>
  %6 = arith.cmpi ne, %4, %5 : i16
  vector.print str "result 0 at [0]: the source gives "
  vector.print %4 : i16 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %5 : i16 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %6 {
    vector.print str "WRONG: result 0 at [0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
