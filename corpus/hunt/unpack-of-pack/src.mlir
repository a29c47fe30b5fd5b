func.func @kernel(%a: tensor<?xi8>, %o: tensor<?x2xi8>, %d: tensor<?xi8>) -> tensor<?xi8> {
  %p = linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %o : tensor<?xi8> -> tensor<?x2xi8>
  %u = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [2] into %d : tensor<?x2xi8> -> tensor<?xi8>
  return %u : tensor<?xi8>
}
