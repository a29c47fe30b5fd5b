#pair = affine_map<(d0)[s0] -> (d0 + 0, s0 - 1 - d0)>
#inside = affine_set<(i)[n] : (i - 1 >= 0, i <= n, i mod 2 == 1)>
module @named attributes {test.note} {
  func.func @branches(%c: i1, %a: i32) -> i32 {
    cf.assert %c, "café // not a comment"
    cf.cond_br %c, ^left(%a : i32), ^right
  ^left(%x: i32):
    cf.switch %x : i32, [default: ^right, -1: ^left(%a : i32), 5: ^end(%x : i32)]
  ^right:
    cf.br ^end(%a : i32)
  ^end(%y: i32):
    return %y : i32
  }
  func.func @loops(%n: index, %a: i8, %c: i1, %t: tensor<?xi8>) {
    %r:2 = scf.for unsigned %i = %a to %a step %a iter_args(%p = %a, %q = %n) -> (i8, index) : i8 {
      scf.yield %i, %q : i8, index
    } {test.note}
    scf.for %i = %n to %n step %n {}
    scf.if %c {} else {}
    scf.if %c {}
    %w = scf.while (%x = %a) : (i8) -> i8 {
      scf.condition(%c) %x : i8
    } do {
    ^bb0(%y: i8):
      scf.yield %y : i8
    } attributes {test.note}
    %s = scf.index_switch %n -> i8
    case 2 { scf.yield %a : i8 }
    case -1 { scf.yield %w : i8 }
    default { scf.yield %r#0 : i8 }
    %e = scf.execute_region -> i8 { scf.yield %a : i8 }
    %f = scf.forall (%i, %j) = (0, %n) to (%n, 8) step (2, 1) shared_outs(%o = %t) -> tensor<?xi8> {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %t into %o[%i] [%n] [1] : tensor<?xi8> into tensor<?xi8>
      }
    }
    scf.forall (%i) in (4) {} {mapping = [#gpu.thread<x>]}
    %p:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%a, %n) -> (i8, index) {
      scf.reduce(%a, %i : i8, index) {
      ^bb0(%x: i8, %y: i8):
        scf.reduce.return %x : i8
      }, {
      ^bb0(%x: index, %y: index):
        scf.reduce.return %y : index
      }
    }
    scf.parallel (%i) = (%n) to (%n) step (%n) {}
    return
  }
  func.func @affine(%n: index, %k: index, %m: memref<?x?xf32>, %x: f32) {
    %r = affine.for %i = max #pair(%n)[%k] to min #pair(%k)[%n] step 2 iter_args(%a = %x) -> f32 {
      %v = affine.load %m[symbol(%n) - %i * 2 + 0, -%i floordiv 2 + %k] : memref<?x?xf32>
      affine.store %v, %m[%k + 1 + 1, %k] : memref<?x?xf32>
      %w = affine.vector_load %m[%i, %i mod 1] : memref<?x?xf32>, vector<2xf32>
      affine.vector_store %w, %m[0, %i] : memref<?x?xf32>, vector<2xf32>
      affine.if #inside(%i)[%n] {}
      affine.yield %v : f32
    }
    affine.for %i = -2 to %n {}
    affine.for %i = affine_map<() -> (1 + 1)>() to 3 {}
    %p = affine.parallel (%i, %j) = (max(%n, 0 + 1), symbol(%k)) to (min(%k, %n + 1, 9), 4) step (2, 1) reduce ("maximumf") -> f32 {
      affine.yield %x : f32
    }
    affine.parallel (%i) = (0) to (4) {}
    %0 = affine.min #pair(%n)[%k]
    %1 = affine.apply affine_map<(d)[s] -> (d + ((d floordiv s) * s - 1))>(%n)[%k]
    %2 = affine.apply affine_map<(d)[s] -> (d mod s)>(%n)[%k]
    %3:3 = affine.delinearize_index %n into (%k, 4) : index, index, index
    %4 = affine.linearize_index disjoint [%n, %k] by (2, %k) : index
    return
  }
}
