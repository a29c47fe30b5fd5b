// Seen in mlir-opt 19.1.7: An unused linalg.map is deleted although its body stores to memory.
func.func @f(%x: tensor<2xi32>, %cell: memref<i32>, %v: i32) {
  %r = linalg.map ins(%x : tensor<2xi32>) outs(%x : tensor<2xi32>)
    (%a: i32, %o: i32) {
      memref.store %v, %cell[] : memref<i32>
      linalg.yield %a : i32
    }
  return
}
