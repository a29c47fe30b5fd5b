// verdict: unknown
memref.global constant @g : memref<i32> = dense<1>
func.func @f(%a: memref<i32>) -> i32 { %g = memref.get_global @g : memref<i32>
  %v = memref.load %a[] : memref<i32>
  return %v : i32 }
// -----
memref.global constant @g : memref<i32> = dense<1>
func.func @f(%a: memref<i32>) -> i32 { %g = memref.get_global @g : memref<i32>
  %x, %y = memref.distinct_objects %a, %g : memref<i32>, memref<i32>
  %v = memref.load %x[] : memref<i32>
  return %v : i32 }
