// No pass lowers linalg.pack and linalg.unpack.
!op = !transform.any_op
!pack = !transform.op<"linalg.pack">
!unpack = !transform.op<"linalg.unpack">
!transpose = !transform.op<"linalg.transpose">
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%all: !op {transform.readonly}) {
    %p = transform.structured.match ops{["linalg.pack"]} in %all : (!op) -> !pack
    %u = transform.structured.match ops{["linalg.unpack"]} in %all : (!op) -> !unpack
    %a:3 = transform.structured.lower_pack %p {lowerPadLikeWithInsertSlice = false}
      : (!pack) -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transpose)
    %b:4 = transform.structured.lower_unpack %u {lowerUnpadLikeWithExtractSlice = false}
      : (!unpack) -> (!transform.op<"tensor.empty">, !transpose,
                      !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    transform.yield
  }
}
