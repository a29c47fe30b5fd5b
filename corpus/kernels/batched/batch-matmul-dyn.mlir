// A batch of matmuls at any size.
func.func @batch_matmul_dyn(
    %a: tensor<?x?x?xi32>, %b: tensor<?x?x?xi32>, %c: tensor<?x?x?xi32>
) -> tensor<?x?x?xi32> {
  %r = linalg.batch_matmul {root}
      ins(%a, %b : tensor<?x?x?xi32>, tensor<?x?x?xi32>)
      outs(%c : tensor<?x?x?xi32>) -> tensor<?x?x?xi32>
  return %r : tensor<?x?x?xi32>
}
