// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// The source is not run. Its values are the validator's, by its specification.

func.func @target_kernel(%arg0: tensor<2xf32>) -> tensor<1xf32> {
  %0 = tensor.empty() : tensor<f32>
  %cst = arith.constant -3.40282347E+38 : f32
  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<f32>) -> tensor<f32>
  %reduced = linalg.reduce ins(%arg0 : tensor<2xf32>) outs(%1 : tensor<f32>) dimensions = [0]
    (%in: f32, %init: f32) {
      %2 = arith.maximumf %in, %init : f32
      linalg.yield %2 : f32
    }
  %expanded = tensor.expand_shape %reduced [] output_shape [1] : tensor<f32> into tensor<1xf32>
  return %expanded : tensor<1xf32>
}
func.func @main() {
  vector.print str "running the target\0A"
  %cst = arith.constant dense<0xFF800000> : tensor<2xf32>
  %0 = call @target_kernel(%cst) : (tensor<2xf32>) -> tensor<1xf32>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0] : tensor<1xf32>
  %cst_0 = arith.constant 0xFF800000 : f32
  %1 = arith.bitcast %cst_0 : f32 to i32
  %2 = arith.bitcast %extracted : f32 to i32
  %3 = arith.cmpi ne, %1, %2 : i32
  %4 = arith.cmpf ord, %cst_0, %cst_0 : f32
  %5 = arith.cmpf ord, %extracted, %extracted : f32
  %6 = arith.ori %4, %5 : i1
  %7 = arith.andi %3, %6 : i1
  vector.print str "result 0 at [0]: the source gives "
  vector.print %cst_0 : f32 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted : f32 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %7 {
    vector.print str "WRONG: result 0 at [0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
