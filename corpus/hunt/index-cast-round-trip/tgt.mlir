module {
  func.func @kernel(%arg0: index) -> index {
    return %arg0 : index
  }
}
