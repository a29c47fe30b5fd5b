import itertools

import pytest

from mlir_encodings.terms import TRUE, integer
from mlir_encodings.values.windows import sliced


@pytest.mark.parametrize("stride", [-2, -1, 0, 1, 3])
def test_a_slice_finds_the_last_point_that_lands_on_an_index(stride):
    for offset, size in itertools.product(range(3), range(4)):
        window = sliced([integer(offset)], [integer(size)], [integer(stride)])
        landing = {offset + point * stride: point for point in range(size)}
        for index in range(-6, 10):
            inside, [point] = window.backward((integer(index),))
            assert (point.constant if inside is TRUE else None) == landing.get(index)
