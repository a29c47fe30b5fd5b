builtin.module {
  func.func @reduce(%init: tensor<i8>, %input: tensor<1xi8>) -> tensor<i8> {
    %neutral = arith.constant 0 : i8
    %0 = tensor.empty() : tensor<2xi8>
    %1 = linalg.fill ins(%neutral : i8) outs(%0 : tensor<2xi8>) -> tensor<2xi8>
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %2 = scf.for %d0_start = %c0 to %c1 step %c2 iter_args(%3 = %1) -> (tensor<2xi8>) {
      %4 = tensor.extract_slice %input[%d0_start] [1] [1] : tensor<1xi8> to tensor<1xi8>
      %5 = tensor.extract_slice %3[0] [1] [1] : tensor<2xi8> to tensor<1xi8>
      %partial = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%4 : tensor<1xi8>) outs(%5 : tensor<1xi8>) {
      ^bb0(%x: i8, %acc: i8):
        %next = arith.subi %acc, %x overflow<nuw> : i8
        linalg.yield %next : i8
      } -> tensor<1xi8>
      %6 = tensor.insert_slice %partial into %3[0] [1] [1] : tensor<1xi8> into tensor<2xi8>
      scf.yield %6 : tensor<2xi8>
    }
    %r = linalg.reduce ins(%2:tensor<2xi8>) outs(%init:tensor<i8>) dimensions = [0]
    (%lane: i8, %total: i8) {
      %7 = arith.addi %lane, %total overflow<nuw> : i8
      linalg.yield %7 : i8
    }
    func.return %r : tensor<i8>
  }
}
