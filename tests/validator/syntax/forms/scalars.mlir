#answer = 42 : i16
#half = 0.5 : f16
!row = vector<4xi32>
func.func private @declared(i32 {test.note}, f32) -> (i32 {test.other = 1}, f32)
func.func @integers(%a: i32, %b: i32 {test.note = "x"}, %v: !row, %n: index) -> i32 attributes {test.unit} {
  %0 = arith.addi %a, %b overflow<nuw, nsw> : i32
  %1 = arith.shli %a, %b overflow<nuw> {test.note} : i32
  %2 = arith.muli %a, %b {overflowFlags = #arith.overflow<nsw>} : i32
  %3 = arith.divsi %a, %b exact : i32
  %4 = arith.shrui %a, %b : i32
  %sum, %carry = arith.addui_extended %a, %b : i32, i1
  %wide:2 = arith.mulsi_extended %a, %b : i32
  %5 = arith.trunci %wide#1 overflow<nsw> : i32 to i8
  %6 = arith.trunci %wide#0 : i32 to i8
  %7 = arith.index_castui %a : i32 to index
  %8 = arith.cmpi ule, %v, %v : !row
  %9 = arith.cmpi "sgt", %a, %b : i32
  %10 = arith.select %8, %v, %v : vector<4xi1>, !row
  %11 = arith.select %9, %v, %v : !row
  %12 = arith.constant 255 : i8
  %13 = arith.constant 1 : i1
  %14 = arith.constant #answer
  %15 = arith.constant -0x80 : i8
  %16 = arith.constant 340282366920938463463374607431768211455 : i128
  %17 = math.ctlz %a : i32
  %18 = math.ipowi %a, %b : i32
  %19 = index.ceildivs %n, %n
  %20 = index.cmp uge(%n, %n)
  %21 = index.constant -3
  %22 = index.bool.constant true
  %23 = index.casts %n : index to i8
  %24 = index.sizeof
  %25 = ub.poison : i32
  %26 = ub.poison <#ub.poison> : !row
  %27 = builtin.unrealized_conversion_cast %a : i32 to ui32
  return %0 : i32
}
func.func @floats(%x: f32, %y: f32, %k: i32) {
  %0 = arith.addf %x, %y fastmath<ninf, nnan> : f32
  %1 = arith.mulf %x, %y fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn> : f32
  %2 = arith.negf %x fastmath<fast> : f32
  %3 = arith.cmpf uno, %x, %y fastmath<nsz> : f32
  %4 = arith.cmpf true, %x, %y : f32
  %5 = arith.truncf %x toward_zero fastmath<afn> : f32 to bf16
  %6 = arith.truncf %x : f32 to f16
  %7 = arith.extf %x fastmath<contract> : f32 to f64
  %8 = arith.extf %x : f32 to f64
  %9 = math.fma %x, %y, %x : f32
  %10 = math.clampf %x to [%y, %x] : f32
  %11 = math.isnan %x : f32
  %12 = math.fpowi %x, %k : f32, i32
  %sin, %cos = math.sincos %x : f32
  %13 = arith.constant #half
  %14 = arith.constant -0.0 : f32
  %15 = arith.constant 0x7FA00001 : f32
  %16 = arith.constant 1.0e-45 : f32
  %17 = arith.constant 65520.0 : f16
  %18 = arith.constant 1.00390625 : bf16
  %19 = arith.constant 0.1 : f64
  %20:2 = call @declared(%k, %x) : (i32, f32) -> (i32, f32)
  func.return
}
func.func @constants() {
  %0 = arith.constant dense<[[1, -2], [255, 4]]> : tensor<2x2xi8>
  %1 = arith.constant dense<[7, 7]> : vector<2xindex>
  %2 = arith.constant dense<"0x0100FFFF"> : tensor<2xi16>
  %3 = arith.constant dense<"0x05"> : tensor<3xi1>
  %4 = arith.constant dense<[0x7FC0, 0.1]> : tensor<2xbf16>
  %5 = arith.constant dense<> : tensor<0x4xf32>
  %6 = arith.constant sparse<[[0, 1], [2, 0]], [1.5, -2.0]> : tensor<3x2xf32>
  %7 = arith.constant sparse<> : tensor<3xi8>
  %8 = arith.constant sparse<[1, 2], 9> : tensor<3xi8>
  %9 = arith.constant dense_resource<weights> : tensor<2xf32>
  %10 = arith.constant dense_resource<__elided__> : tensor<2xf32>
  %11 = arith.constant dense<"0x010000FFFF0F"> : tensor<2xi20>
  %12 = arith.constant sparse<0, 3> : tensor<2x2xi8>
  return
}
{-# dialect_resources: {builtin: {weights: "0x040000000000803F000000C0"}} #-}
