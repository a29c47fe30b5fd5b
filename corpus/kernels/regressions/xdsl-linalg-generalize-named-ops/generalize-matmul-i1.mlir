// Seen in xdsl-opt 0.75.0: linalg.matmul on i1 is and/or in MLIR, muli/addi in xDSL.
func.func @f(%a0: tensor<2x4xi1>, %a1: tensor<4x2xi1>, %o: tensor<2x2xi1>) -> (tensor<2x2xi1>) {
  %r = linalg.matmul  ins(%a0, %a1 : tensor<2x4xi1>, tensor<4x2xi1>) outs(%o : tensor<2x2xi1>) -> tensor<2x2xi1>
  func.return %r : tensor<2x2xi1>
}
