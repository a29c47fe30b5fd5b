// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: memref<3x3xi8>, %y: memref<3x3xi8>) {
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 3 {
      %v = affine.load %x[0, 2] : memref<3x3xi8>
      %w = arith.addi %v, %v : i8
      affine.store %w, %y[%i, %j] : memref<3x3xi8>
    }
  }
  return
}
func.func @source_caller(%a: memref<3x3xi8>) {
  call @source_kernel(%a, %a) : (memref<3x3xi8>, memref<3x3xi8>) -> ()
  return
}
func.func @target_kernel(%arg0: memref<3x3xi8>, %arg1: memref<3x3xi8>) {
  affine.for %arg2 = 0 to 2 step 2 {
    affine.for %arg3 = 0 to 3 step 2 {
      affine.for %arg4 = affine_map<(d0) -> (d0)>(%arg2) to affine_map<(d0) -> (d0 + 2)>(%arg2) {
        affine.for %arg5 = affine_map<(d0) -> (d0)>(%arg3) to min affine_map<(d0) -> (d0 + 2, 3)>(%arg3) {
          %0 = affine.load %arg0[0, 2] : memref<3x3xi8>
          %1 = arith.addi %0, %0 : i8
          affine.store %1, %arg1[%arg4, %arg5] : memref<3x3xi8>
        }
      }
    }
  }
  return
}
func.func @target_caller(%arg0: memref<3x3xi8>) {
  call @target_kernel(%arg0, %arg0) : (memref<3x3xi8>, memref<3x3xi8>) -> ()
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<3x3xi8>
  %c1_i8 = arith.constant 1 : i8
  linalg.fill ins(%c1_i8 : i8) outs(%alloc : memref<3x3xi8>)
  call @source_caller(%alloc) : (memref<3x3xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<3x3xi8>
  linalg.fill ins(%c1_i8 : i8) outs(%alloc_0 : memref<3x3xi8>)
  call @target_caller(%alloc_0) : (memref<3x3xi8>) -> ()
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %2 = memref.load %alloc[%c1, %c0] : memref<3x3xi8>
  %3 = memref.load %alloc_0[%c1, %c0] : memref<3x3xi8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%a at [1, 0]: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %a at [1, 0] differs\0A"
  }
  %5 = memref.load %alloc[%c1, %c1] : memref<3x3xi8>
  %6 = memref.load %alloc_0[%c1, %c1] : memref<3x3xi8>
  %7 = arith.cmpi ne, %5, %6 : i8
  vector.print str "%a at [1, 1]: the source gives "
  vector.print %5 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %6 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %7 {
    vector.print str "WRONG: %a at [1, 1] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
