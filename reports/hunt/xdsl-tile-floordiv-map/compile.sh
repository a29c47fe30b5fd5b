cd "$(dirname "$0")" || exit
mlir-validate run input.mlir --tool xdsl-opt --schedule schedule.mlir
