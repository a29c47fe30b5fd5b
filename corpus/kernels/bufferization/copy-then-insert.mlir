// Changes a copy of each tensor, and still reads the originals.
!t = tensor<4xi32>
func.func @copy_then_insert(%a: !t, %b: !t, %x: i32) -> (!t, !t, i32) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %first = bufferization.alloc_tensor() copy(%a) : !t
  %second = bufferization.alloc_tensor() copy(%b) : !t
  %changed = tensor.insert %x into %first[%c1] : !t
  %old = tensor.extract %a[%c1] : !t
  %moved = tensor.insert %old into %second[%c2] : !t
  return %changed, %moved, %old : !t, !t, i32
}
