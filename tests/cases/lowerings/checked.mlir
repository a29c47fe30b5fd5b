func.func @checked(%a: memref<?xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %v = memref.load %a[%i] : memref<?xi32>
    %z = arith.constant 0 : i32
    %ok = arith.cmpi sge, %v, %z : i32
    cf.assert %ok, "negative"
  }
  vector.print str "done\n"
  return
}
