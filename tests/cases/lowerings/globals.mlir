memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]> {alignment = 64}
memref.global @seen : memref<2xi32> = uninitialized
memref.global "private" @total : memref<i32> = dense<4>
func.func @globals(%i: index, %j: index) -> i32 {
  %t = memref.get_global @table : memref<2x2xi32>
  %s = memref.get_global @seen : memref<2xi32>
  %h = memref.get_global @total : memref<i32>
  %v = memref.load %t[%i, %j] : memref<2x2xi32>
  memref.store %v, %s[%j] : memref<2xi32>
  %old = memref.load %h[] : memref<i32>
  %new = arith.addi %old, %v : i32
  memref.store %new, %h[] : memref<i32>
  return %old : i32
}
