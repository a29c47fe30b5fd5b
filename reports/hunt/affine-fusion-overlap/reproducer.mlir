// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: memref<2xi8>, %y: memref<2xi8>, %z: memref<2xi8>) {
  affine.for %i = 0 to 2 {
    %v = affine.load %x[0] : memref<2xi8>
    %w = arith.addi %v, %v : i8
    affine.store %w, %y[%i] : memref<2xi8>
  }
  affine.for %i = 0 to 2 {
    %v = affine.load %y[%i] : memref<2xi8>
    affine.store %v, %z[%i] : memref<2xi8>
  }
  return
}
func.func @source_caller(%a: memref<2xi8>, %b: memref<2xi8>) {
  call @source_kernel(%a, %b, %a) : (memref<2xi8>, memref<2xi8>, memref<2xi8>) -> ()
  return
}
func.func @target_kernel(%arg0: memref<2xi8>, %arg1: memref<2xi8>, %arg2: memref<2xi8>) {
  affine.for %arg3 = 0 to 2 {
    %0 = affine.load %arg0[0] : memref<2xi8>
    %1 = arith.addi %0, %0 : i8
    affine.store %1, %arg1[%arg3] : memref<2xi8>
    %2 = affine.load %arg1[%arg3] : memref<2xi8>
    affine.store %2, %arg2[%arg3] : memref<2xi8>
  }
  return
}
func.func @target_caller(%arg0: memref<2xi8>, %arg1: memref<2xi8>) {
  call @target_kernel(%arg0, %arg1, %arg0) : (memref<2xi8>, memref<2xi8>, memref<2xi8>) -> ()
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<2xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<2xi8>)
  %c1_i8 = arith.constant 1 : i8
  %c0 = arith.constant 0 : index
  memref.store %c1_i8, %alloc[%c0] : memref<2xi8>
  %alloc_0 = memref.alloc() : memref<2xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<2xi8>)
  call @source_caller(%alloc, %alloc_0) : (memref<2xi8>, memref<2xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_1 = memref.alloc() : memref<2xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_1 : memref<2xi8>)
  memref.store %c1_i8, %alloc_1[%c0] : memref<2xi8>
  %alloc_2 = memref.alloc() : memref<2xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_2 : memref<2xi8>)
  call @target_caller(%alloc_1, %alloc_2) : (memref<2xi8>, memref<2xi8>) -> ()
  %c1 = arith.constant 1 : index
  %2 = memref.load %alloc[%c1] : memref<2xi8>
  %3 = memref.load %alloc_1[%c1] : memref<2xi8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%a at [1]: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %a at [1] differs\0A"
  }
  %5 = memref.load %alloc_0[%c1] : memref<2xi8>
  %6 = memref.load %alloc_2[%c1] : memref<2xi8>
  %7 = arith.cmpi ne, %5, %6 : i8
  vector.print str "%b at [1]: the source gives "
  vector.print %5 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %6 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %7 {
    vector.print str "WRONG: %b at [1] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
