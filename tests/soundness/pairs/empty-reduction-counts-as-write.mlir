// verdict: counterexample

func.func @f(%a: memref<i32>, %em: memref<0xi32>) {
  linalg.generic {indexing_maps=[affine_map<(d0)->(d0)>,affine_map<(d0)->()>], iterator_types=["reduction"]} ins(%em : memref<0xi32>) outs(%a : memref<i32>) { ^bb0(%x: i32, %o: i32):
  %y = arith.addi %x, %o : i32
  linalg.yield %y : i32 }
  return
}
// -----

func.func @f(%a: memref<i32>, %em: memref<0xi32>) {
  %v = memref.load %a[] : memref<i32>
  memref.store %v, %a[] : memref<i32>
  return
}
