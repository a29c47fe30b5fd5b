// Seen in xdsl-opt 0.75.0: linalg.add on i1 is or in MLIR, addi in xDSL.
func.func @f(%a0: tensor<4xi1>, %a1: tensor<4xi1>, %o: tensor<4xi1>) -> (tensor<4xi1>) {
  %r = linalg.add  ins(%a0, %a1 : tensor<4xi1>, tensor<4xi1>) outs(%o : tensor<4xi1>) -> tensor<4xi1>
  func.return %r : tensor<4xi1>
}
