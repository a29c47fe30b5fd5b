// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%a: memref<i8>, %b: memref<i8>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %c2 step %c1 {
    %x = memref.load %a[] : memref<i8>
    %z = memref.load %b[] : memref<i8>
    %y = arith.addi %x, %z : i8
    memref.store %y, %a[] : memref<i8>
  }
  return
}
func.func @source_caller(%a: memref<i8>) {
  call @source_kernel(%a, %a) : (memref<i8>, memref<i8>) -> ()
  return
}
func.func @target_kernel(%a: memref<i8>, %b: memref<i8>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %x = memref.load %a[] : memref<i8>
  %0 = scf.for %i = %c0 to %c2 step %c1 iter_args(%x_1 = %x) -> (i8) {
    %z = memref.load %b[] : memref<i8>
    %y = arith.addi %x_1, %z : i8
    scf.yield %y : i8
  }
  memref.store %0, %a[] : memref<i8>
  return
}
func.func @target_caller(%a: memref<i8>) {
  call @target_kernel(%a, %a) : (memref<i8>, memref<i8>) -> ()
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<i8>
  %c1_i8 = arith.constant 1 : i8
  linalg.fill ins(%c1_i8 : i8) outs(%alloc : memref<i8>)
  call @source_caller(%alloc) : (memref<i8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<i8>
  linalg.fill ins(%c1_i8 : i8) outs(%alloc_0 : memref<i8>)
  call @target_caller(%alloc_0) : (memref<i8>) -> ()
  %2 = memref.load %alloc[] : memref<i8>
  %3 = memref.load %alloc_0[] : memref<i8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%a: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %a differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
