// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Each scalable vector has the lanes that it has where vscale is 2.

func.func @source_kernel(%m: memref<64xi8>) {
  %c0 = arith.constant 0 : index
  %s = vector.step : vector<4xindex>
  %k = arith.constant dense<2> : vector<4xindex>
  %t = arith.cmpi ult, %s, %k : vector<4xindex>
  %w = arith.extui %t : vector<4xi1> to vector<4xi8>
  vector.store %w, %m[%c0] : memref<64xi8>, vector<4xi8>
  return
}
func.func @target_kernel(%arg0: memref<64xi8>) {
  %c0 = arith.constant 0 : index
  %cst = arith.constant dense<1> : vector<4xi8>
  vector.store %cst, %arg0[%c0] : memref<64xi8>, vector<4xi8>
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<64xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<64xi8>)
  %c1_i8 = arith.constant 1 : i8
  %c3 = arith.constant 3 : index
  memref.store %c1_i8, %alloc[%c3] : memref<64xi8>
  call @source_kernel(%alloc) : (memref<64xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<64xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<64xi8>)
  memref.store %c1_i8, %alloc_0[%c3] : memref<64xi8>
  call @target_kernel(%alloc_0) : (memref<64xi8>) -> ()
  %c2 = arith.constant 2 : index
  %2 = memref.load %alloc[%c2] : memref<64xi8>
  %3 = memref.load %alloc_0[%c2] : memref<64xi8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%m at [2]: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %m at [2] differs\0A"
  }
  %5 = memref.load %alloc[%c3] : memref<64xi8>
  %6 = memref.load %alloc_0[%c3] : memref<64xi8>
  %7 = arith.cmpi ne, %5, %6 : i8
  vector.print str "%m at [3]: the source gives "
  vector.print %5 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %6 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %7 {
    vector.print str "WRONG: %m at [3] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
