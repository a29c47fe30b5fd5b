cd "$(dirname "$0")" || exit
mlir-opt-22 --transform-preload-library=transform-library-paths=schedule.mlir --transform-interpreter input.mlir
