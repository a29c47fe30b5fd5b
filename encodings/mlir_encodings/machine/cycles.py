"""Noticing that a loop has come back to a state that it was in, and so never ends."""

from collections.abc import Hashable, Sequence

from mlir_encodings.values import Data, Scalar, Tensor


class Cycles:
    def __init__(self) -> None:
        self._tensors: dict[Hashable, list[Tensor]] = {}
        """For each state of all else, the tensors that last went with it."""

    def is_back(self, rest: Hashable, values: Sequence[Data]) -> bool:
        """Note the state, and say whether it is an earlier one."""
        tensors = [value for value in values if isinstance(value, Tensor)]
        others = [value for value in values if not isinstance(value, Tensor)]
        key = rest, tuple(each.element if isinstance(each, Scalar) else each for each in others)
        earlier, self._tensors[key] = self._tensors.get(key), tensors
        return earlier is not None and all(map(_same_contents, earlier, tensors))


def _same_contents(old: Tensor, new: Tensor) -> bool:
    changed = new.changes_since(old)
    if changed is None or old.shape != new.shape:
        return False
    places = changed + (old.changes_since(new) or [])
    return all(old.at(index).element is new.at(index).element for index in places)
