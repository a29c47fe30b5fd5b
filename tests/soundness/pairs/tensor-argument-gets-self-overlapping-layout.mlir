// verdict: unknown
func.func @f(%a: tensor<2xi32>) -> i32 {
  %c1 = arith.constant 1 : index
  %v = tensor.extract %a[%c1] : tensor<2xi32>
  return %v : i32 }
// -----
func.func @f(%a: memref<2xi32, strided<[0]>>) -> i32 {
  %c1 = arith.constant 1 : index
  %v = memref.load %a[%c1] : memref<2xi32, strided<[0]>>
  return %v : i32 }
