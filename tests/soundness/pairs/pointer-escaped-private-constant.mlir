// verdict: unknown
memref.global "private" constant @g : memref<i32> = dense<1>
func.func @get() -> memref<i32> { %g = memref.get_global @g : memref<i32>
  return %g : memref<i32> }
func.func @f(%a: memref<i32>) -> i1 {
  %g = memref.get_global @g : memref<i32>
  %p = memref.extract_aligned_pointer_as_index %a : memref<i32> -> index
  %q = memref.extract_aligned_pointer_as_index %g : memref<i32> -> index
  %r = arith.cmpi eq, %p, %q : index
  return %r : i1 }
// -----
memref.global "private" constant @g : memref<i32> = dense<1>
func.func @get() -> memref<i32> { %g = memref.get_global @g : memref<i32>
  return %g : memref<i32> }
func.func @f(%a: memref<i32>) -> i1 {
  %false = arith.constant false
  return %false : i1 }
