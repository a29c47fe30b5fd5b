// A counted loop, written with branches.
func.func @running_sum(%a: memref<5xi32>, %out: memref<5xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %zero = arith.constant 0 : i32
  cf.br ^test(%c0, %zero : index, i32)
^test(%i: index, %sum: i32):
  %more = arith.cmpi slt, %i, %c5 : index
  cf.cond_br %more, ^body, ^done
^body:
  %x = memref.load %a[%i] : memref<5xi32>
  %new = arith.addi %sum, %x : i32
  memref.store %new, %out[%i] : memref<5xi32>
  %next = arith.addi %i, %c1 : index
  cf.br ^test(%next, %new : index, i32)
^done:
  return %sum : i32
}
