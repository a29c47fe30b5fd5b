func.func @any_layout(%a: memref<?x?xi32, strided<[?, ?], offset: ?>>, %i: index, %j: index) -> i32 {
  %v = memref.load %a[%i, %j] : memref<?x?xi32, strided<[?, ?], offset: ?>>
  return %v : i32
}
