func.func @frees(%c: i1, %a: memref<4xi32>, %v: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %x = memref.alloc() {alignment = 64} : memref<4xi32>
  memref.store %v, %x[%c0] : memref<4xi32>
  %p = arith.select %c, %x, %a : memref<4xi32>
  %r = memref.load %p[%c0] : memref<4xi32>
  %first = memref.extract_aligned_pointer_as_index %p : memref<4xi32> -> index
  %second = memref.extract_aligned_pointer_as_index %x : memref<4xi32> -> index
  %same = arith.cmpi eq, %first, %second : index
  %s = arith.select %same, %r, %v : i32
  memref.dealloc %x : memref<4xi32>
  return %s : i32
}
