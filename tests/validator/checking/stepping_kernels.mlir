func.func @gcd(%a: i8, %b: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %r:2 = scf.while (%x = %a, %y = %b) : (i8, i8) -> (i8, i8) {
    %go = arith.cmpi ne, %y, %zero : i8
    scf.condition(%go) %x, %y : i8, i8
  } do {
  ^bb0(%x: i8, %y: i8):
    %rest = arith.remui %x, %y : i8
    scf.yield %y, %rest : i8, i8
  }
  return %r#0 : i8
}

func.func @newton(%a: f32, %enough: f32) -> f32 {
  %half = arith.constant 0.5 : f32
  %r = scf.while (%x = %a) : (f32) -> f32 {
    %square = arith.mulf %x, %x : f32
    %error = arith.subf %square, %a : f32
    %go = arith.cmpf ogt, %error, %enough : f32
    scf.condition(%go) %x : f32
  } do {
  ^bb0(%x: f32):
    %ratio = arith.divf %a, %x : f32
    %sum = arith.addf %x, %ratio : f32
    %next = arith.mulf %sum, %half : f32
    scf.yield %next : f32
  }
  return %r : f32
}

func.func @insertion_sort(%m: memref<?xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %false = arith.constant false
  %n = memref.dim %m, %c0 : memref<?xi8>
  scf.for %i = %c1 to %n step %c1 {
    %key = memref.load %m[%i] : memref<?xi8>
    %place = scf.while (%j = %i) : (index) -> index {
      %inside = arith.cmpi sgt, %j, %c0 : index
      %go = scf.if %inside -> i1 {
        %left = arith.subi %j, %c1 : index
        %other = memref.load %m[%left] : memref<?xi8>
        %greater = arith.cmpi sgt, %other, %key : i8
        scf.yield %greater : i1
      } else {
        scf.yield %false : i1
      }
      scf.condition(%go) %j : index
    } do {
    ^bb0(%j: index):
      %left = arith.subi %j, %c1 : index
      %other = memref.load %m[%left] : memref<?xi8>
      memref.store %other, %m[%j] : memref<?xi8>
      scf.yield %left : index
    }
    memref.store %key, %m[%place] : memref<?xi8>
  }
  return
}

func.func @sparse_rows(%starts: memref<?xindex>, %values: memref<?xi8>, %sums: memref<?xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %sums, %c0 : memref<?xi8>
  scf.for %row = %c0 to %n step %c1 {
    %next = arith.addi %row, %c1 : index
    %first = memref.load %starts[%row] : memref<?xindex>
    %end = memref.load %starts[%next] : memref<?xindex>
    scf.for %k = %first to %end step %c1 {
      %value = memref.load %values[%k] : memref<?xi8>
      %old = memref.load %sums[%row] : memref<?xi8>
      %new = arith.addi %old, %value : i8
      memref.store %new, %sums[%row] : memref<?xi8>
    }
  }
  return
}

func.func @until_small(%t: tensor<?xi8>, %limit: i8) -> tensor<?xi8> {
  %zero = arith.constant dense<0> : tensor<i8>
  %one = arith.constant 1 : i8
  %r = scf.while (%x = %t) : (tensor<?xi8>) -> tensor<?xi8> {
    %most = linalg.reduce { arith.maxui } ins(%x : tensor<?xi8>) outs(%zero : tensor<i8>) dimensions = [0]
    %top = tensor.extract %most[] : tensor<i8>
    %go = arith.cmpi ugt, %top, %limit : i8
    scf.condition(%go) %x : tensor<?xi8>
  } do {
  ^bb0(%x: tensor<?xi8>):
    %halved = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        outs(%x : tensor<?xi8>) {
    ^bb0(%old: i8):
      %new = arith.shrui %old, %one : i8
      linalg.yield %new : i8
    } -> tensor<?xi8>
    scf.yield %halved : tensor<?xi8>
  }
  return %r : tensor<?xi8>
}

func.func private @next(i8) -> i8

func.func @poll(%a: i8, %log: memref<i8>) -> i8 {
  %zero = arith.constant 0 : i8
  %r = scf.while (%sum = %a) : (i8) -> i8 {
    %got = func.call @next(%sum) : (i8) -> i8
    %new = arith.addi %sum, %got : i8
    %go = arith.cmpi ne, %got, %zero : i8
    scf.condition(%go) %new : i8
  } do {
  ^bb0(%sum: i8):
    memref.store %sum, %log[] : memref<i8>
    scf.yield %sum : i8
  }
  return %r : i8
}

func.func @find(%m: memref<?xi8>, %key: i8) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = arith.constant -1 : index
  %n = memref.dim %m, %c0 : memref<?xi8>
  cf.br ^test(%c0 : index)
^test(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^look, ^missing
^look:
  %value = memref.load %m[%i] : memref<?xi8>
  %hit = arith.cmpi eq, %value, %key : i8
  %next = arith.addi %i, %c1 : index
  cf.cond_br %hit, ^found, ^test(%next : index)
^found:
  return %i : index
^missing:
  return %none : index
}

func.func @find_in_rows(%m: memref<?x?xi8>, %key: i8) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : memref<?x?xi8>
  %columns = memref.dim %m, %c1 : memref<?x?xi8>
  cf.br ^row(%c0 : index)
^row(%i: index):
  %more = arith.cmpi slt, %i, %rows : index
  cf.cond_br %more, ^column(%c0 : index), ^done(%rows : index)
^column(%j: index):
  %inside = arith.cmpi slt, %j, %columns : index
  %below = arith.addi %i, %c1 : index
  cf.cond_br %inside, ^look, ^row(%below : index)
^look:
  %value = memref.load %m[%i, %j] : memref<?x?xi8>
  %hit = arith.cmpi eq, %value, %key : i8
  %right = arith.addi %j, %c1 : index
  cf.cond_br %hit, ^done(%j : index), ^column(%right : index)
^done(%found: index):
  return %found : index
}
