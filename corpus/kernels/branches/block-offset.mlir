// Where an element lies in blocks of four, in the index dialect. Negative positions map to 0.
func.func @block_offset(%position: index, %limit: index) -> (index, index) {
  %c0 = index.constant 0
  %c4 = index.constant 4
  %is_negative = index.cmp slt(%position, %c0)
  cf.cond_br %is_negative, ^done(%c0, %c0 : index, index), ^split
^split:
  %kept = index.mins %position, %limit
  %block = index.divu %kept, %c4
  %start = index.mul %block, %c4
  %offset = index.sub %kept, %start
  cf.br ^done(%block, %offset : index, index)
^done(%outer: index, %inner: index):
  return %outer, %inner : index, index
}
