"""A concrete interpreter for KTDP, which reads the ops' stored maps and positions directly."""

import operator
import random
from itertools import product

import numpy as np
from xdsl.dialects import func
from xdsl.dialects.builtin import DYNAMIC_INDEX, DenseIntOrFPElementsAttr

SEARCH_MARGIN = 1
SCALARS = {
    "arith.addf": operator.add,
    "arith.subf": operator.sub,
    "arith.mulf": operator.mul,
    "arith.addi": operator.add,
    "arith.subi": operator.sub,
    "arith.muli": operator.mul,
    "arith.divsi": lambda a, b: int(a / b),
    "arith.index_cast": lambda a: a,
    "arith.index_castui": lambda a: a,
    "arith.sitofp": float,
    "linalg.add": lambda a, b, _: a + b,
    "spyreop.idx32toaddr": lambda index, base, stride: (base + stride * index) % 2**32,
}


class UndefinedBehaviour(Exception):
    pass


def contains(points, point, symbols=()):
    compare = {">=": operator.ge, "<=": operator.le, "==": operator.eq}
    return all(
        compare[c.kind.value](c.lhs.eval(point, symbols), c.rhs.eval(point, symbols))
        for c in points.constraints
    )


def positions(points, order, shape):
    """Each point of the set, with its place in the tile."""
    rank = len(shape)
    extents = sorted(shape, reverse=True)
    if order.results == order.identity(rank).results:
        candidates = product(*map(range, shape))
    else:
        candidates = product(range(extents[0] + SEARCH_MARGIN), repeat=rank)
    pairs = [(p, order.eval(p, ())) for p in candidates if contains(points, p)]
    assert sorted(q for _, q in pairs) == list(np.ndindex(*shape)), "the set must fill the tile"
    return pairs


class View:
    def __init__(self, op, values):
        dynamic = iter(values[1:])
        self.offset = values[0]
        self.sizes, self.strides = (
            [next(dynamic) if n == DYNAMIC_INDEX else n for n in static.get_values()]
            for static in (op.static_sizes, op.static_strides)
        )
        self.points = op.coordinate_set.data
        is_float = "f" in str(op.result.type.element_type)
        self.array = "IAB" if "IAB" in str(op.memory_space) else "f16" if is_float else "i32"

    def locate(self, coordinate, extra=0):
        inside = all(0 <= c < n for c, n in zip(coordinate, self.sizes, strict=True))
        if not inside or not contains(self.points, coordinate):
            raise UndefinedBehaviour(f"{coordinate} is outside {self.sizes}")
        return self.array, self.offset + extra + sum(map(operator.mul, coordinate, self.strides))


class Machine:
    """Unwritten floats are distinct, and unwritten integers are indices below `rows`."""

    def __init__(self, module, rows, seed):
        self.module, self.rows, self.seed = module, rows, seed
        unit = module.attributes.get("ktdp.iab_unit")
        self.unit = unit.value.data if unit else 1
        self.written = {}
        self.allowed = {}
        self.values = {}
        self.iteration = ()

    def run(self, name, arguments):
        (function,) = (
            op
            for op in self.module.walk()
            if isinstance(op, func.FuncOp) and op.sym_name.data == name and not op.is_declaration
        )
        self.block(function.body.block, arguments)
        return self

    def block(self, block, arguments):
        self.values.update(zip(block.args, arguments, strict=True))
        for op in block.ops:
            operands = [self.values[operand] for operand in op.operands]
            if op is block.last_op:
                return operands
            run = SCALARS.get(op.name)
            method = op.name.replace(".", "_")
            result = run(*operands) if run else getattr(self, method)(op, *operands)
            self.values.update(dict.fromkeys(op.results, result))

    def read(self, location):
        array, address = location
        if location in self.written:
            return self.written[location]
        if array == "IAB":
            raise UndefinedBehaviour("an IAB entry is unwritten")
        if array == "f16":
            return float(address)
        return random.Random(f"{self.seed} {address}").randrange(self.rows)

    def arith_constant(self, op):
        if isinstance(op.value, DenseIntOrFPElementsAttr):
            return np.resize(np.array(op.value.get_values(), object), op.result.type.get_shape())
        return op.value.value.data

    def arith_cmpi(self, op, lhs, rhs):
        return (operator.eq, operator.ne)[op.predicate.value.data](lhs, rhs)

    def func_call(self, op, *arguments):
        self.run(op.callee.string_value(), arguments)

    def scf_for(self, op, start, stop, step):
        for counter in range(start, stop, step):
            self.block(op.body.block, [counter])

    def scf_if(self, op, condition):
        if condition:
            self.block(op.true_region.block, [])

    def tensor_empty(self, op):
        return np.full(op.results[0].type.get_shape(), None, object)

    def tensor_collapse_shape(self, op, source):
        return source.reshape(op.result.type.get_shape())

    tensor_expand_shape = tensor_collapse_shape

    def tensor_extract_slice(self, op, source, position):
        starts = [position if n == DYNAMIC_INDEX else n for n in op.static_offsets.get_values()]
        sizes = op.static_sizes.get_values()
        return source[tuple(slice(at, at + n) for at, n in zip(starts, sizes, strict=True))]

    def linalg_generic(self, op, *arrays):
        maps = [each.data for each in op.indexing_maps]
        extents = {
            result.position: extent
            for map, array in zip(maps, arrays, strict=True)
            for result, extent in zip(map.results, array.shape, strict=True)
        }
        output = arrays[-1].copy()
        for self.iteration in np.ndindex(*(extents[d] for d in range(len(extents)))):
            places = [map.eval(self.iteration, ()) for map in maps]
            elements = map(operator.getitem, [*arrays[:-1], output], places)
            (output[places[-1]],) = self.block(op.body.block, list(elements))
        return output

    def linalg_index(self, op):
        return self.iteration[op.dim.value.data]

    def ktdp_construct_memory_view(self, op, *values):
        return View(op, values)

    ktdp_lowering_construct_memory_view = ktdp_construct_memory_view

    def tile(self, op, points, order, locate):
        shape = op.result.type.get_shape()
        return shape, {q: locate(p) for p, q in positions(points.data, order.data, shape)}

    def ktdp_construct_access_tile(self, op, view, *indices):
        anchor = op.base_map.data.eval(indices, ())

        def locate(point):
            return view.locate(tuple(map(operator.add, anchor, point)))

        return self.tile(op, op.access_tile_set, op.access_tile_order, locate)

    def ktdp_construct_indirect_access_tile(self, op, base, *rest):
        captured = rest[len(op.index_views) :]

        def locate(point):
            views, coordinate = iter(rest), []
            for kind, map in zip(
                op.per_dim_subscript_kinds, op.per_dim_subscript_maps, strict=True
            ):
                place = map.data.eval((*captured, *point), ())
                coordinate += [self.read(next(views).locate(place))] if kind.value.data else place
            return base.locate(coordinate)

        return self.tile(op, op.variables_space_set, op.variables_space_order, locate)

    def ktdp_lowering_construct_indirect_access_tile(self, op, base, iab, *captured):
        def locate(point):
            unified = (*captured, *point)
            entry = iab.locate([unified[i] for i in op.ind_addr_buf_dim_positions.get_values()])
            coordinate = [map.data.eval(unified, ())[0] for map in op.per_dim_subscript_maps]
            return base.locate(coordinate, self.unit * self.read(entry))

        return self.tile(op, op.variables_space_set, op.variables_space_order, locate)

    def ktdp_load(self, op, tile):
        shape, locations = tile
        data = np.empty(shape, object)
        for position, location in locations.items():
            data[position] = self.read(location)
        return data

    def ktdp_store(self, op, data, tile):
        candidates = {}
        for position, location in tile[1].items():
            self.written[location] = np.asarray(data, object)[position]
            candidates.setdefault(location, set()).add(self.written[location])
        self.allowed |= candidates


def refines(source, target, name="kernel", arguments=(512, 1), rows=5, seeds=2):
    """Whether the target leaves memory as the source may, apart from its declared scratch."""
    scratch = range(*target.attributes["ktdp.scratch"].get_values())
    for seed in range(seeds):
        allowed = Machine(source, rows, seed).run(name, arguments).allowed
        assert allowed
        try:
            written = Machine(target, rows, seed).run(name, arguments).written
        except UndefinedBehaviour:
            return False
        kept = {
            (array, address): value
            for (array, address), value in written.items()
            if array != "IAB" and not (array == "i32" and address in scratch)
        }
        if kept.keys() != allowed.keys() or any(v not in allowed[k] for k, v in kept.items()):
            return False
    return True
