// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: memref<2xi8>, %y: memref<2xi8>) {
  affine.for %i = 0 to 2 {
    %v = affine.load %x[0] : memref<2xi8>
    %w = arith.addi %v, %v : i8
    affine.store %w, %y[%i] : memref<2xi8>
  }
  return
}
func.func @source_caller(%a: memref<2xi8>) {
  call @source_kernel(%a, %a) : (memref<2xi8>, memref<2xi8>) -> ()
  return
}
func.func @target_kernel(%arg0: memref<2xi8>, %arg1: memref<2xi8>) {
  %0 = affine.load %arg0[0] : memref<2xi8>
  %1 = arith.addi %0, %0 : i8
  affine.for %arg2 = 0 to 2 {
    affine.store %1, %arg1[%arg2] : memref<2xi8>
  }
  return
}
func.func @target_caller(%arg0: memref<2xi8>) {
  call @target_kernel(%arg0, %arg0) : (memref<2xi8>, memref<2xi8>) -> ()
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<2xi8>
  %c1_i8 = arith.constant 1 : i8
  linalg.fill ins(%c1_i8 : i8) outs(%alloc : memref<2xi8>)
  call @source_caller(%alloc) : (memref<2xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<2xi8>
  linalg.fill ins(%c1_i8 : i8) outs(%alloc_0 : memref<2xi8>)
  call @target_caller(%alloc_0) : (memref<2xi8>) -> ()
  %c1 = arith.constant 1 : index
  %2 = memref.load %alloc[%c1] : memref<2xi8>
  %3 = memref.load %alloc_0[%c1] : memref<2xi8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%a at [1]: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %a at [1] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
