// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%a: memref<2xi8>, %n: i8) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %c2 step %c1 {
    %x = memref.load %a[%c0] : memref<2xi8>
    %y = arith.addi %x, %x : i8
    memref.store %y, %a[%c0] : memref<2xi8>
    memref.store %n, %a[%i] : memref<2xi8>
  }
  return
}
func.func @target_kernel(%a: memref<2xi8>, %n: i8) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %x = memref.load %a[%c0] : memref<2xi8>
  %0 = scf.for %i = %c0 to %c2 step %c1 iter_args(%x_1 = %x) -> (i8) {
    %y = arith.addi %x_1, %x_1 : i8
    memref.store %n, %a[%i] : memref<2xi8>
    scf.yield %y : i8
  }
  memref.store %0, %a[%c0] : memref<2xi8>
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<2xi8>
  %c1_i8 = arith.constant 1 : i8
  linalg.fill ins(%c1_i8 : i8) outs(%alloc : memref<2xi8>)
  %c-1_i8 = arith.constant -1 : i8
  %c0 = arith.constant 0 : index
  memref.store %c-1_i8, %alloc[%c0] : memref<2xi8>
  %c2_i8 = arith.constant 2 : i8
  call @source_kernel(%alloc, %c2_i8) : (memref<2xi8>, i8) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<2xi8>
  linalg.fill ins(%c1_i8 : i8) outs(%alloc_0 : memref<2xi8>)
  memref.store %c-1_i8, %alloc_0[%c0] : memref<2xi8>
  call @target_kernel(%alloc_0, %c2_i8) : (memref<2xi8>, i8) -> ()
  %2 = memref.load %alloc[%c0] : memref<2xi8>
  %3 = memref.load %alloc_0[%c0] : memref<2xi8>
  %4 = arith.cmpi ne, %2, %3 : i8
  vector.print str "%a at [0]: the source gives "
  vector.print %2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: %a at [0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
