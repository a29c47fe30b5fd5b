// A matmul at any size.
func.func @matmul_dyn(
    %a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>
) -> tensor<?x?xf32> {
  %r = linalg.matmul {root}
      ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>)
      outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
