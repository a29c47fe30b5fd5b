// One step of an interpreter: the low bits of %code choose what is stored.
func.func @opcode(%code: i32, %a: i32, %b: i32, %out: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %mask = arith.constant 3 : i32
  %low = arith.andi %code, %mask : i32
  cf.switch %low : i32, [default: ^store(%a, %c0 : i32, index), 1: ^add, 2: ^subtract(%a, %b : i32, i32), 3: ^subtract(%b, %a : i32, i32)]
^add:
  %sum = arith.addi %a, %b : i32
  cf.br ^store(%sum, %c1 : i32, index)
^subtract(%left: i32, %right: i32):
  %difference = arith.subi %left, %right : i32
  cf.br ^store(%difference, %c0 : i32, index)
^store(%value: i32, %at: index):
  memref.store %value, %out[%at] : memref<2xi32>
  return
}
