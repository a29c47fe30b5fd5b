"""What the custom forms of ops with regions share."""

from mlir_encodings.ir import INDEX, Attribute, Block, DialectAttribute, Dictionary, Op
from mlir_validator.syntax.grammar.operations import Argument, Draft, Finish, OpSyntax


def with_entry_block(op: Op) -> None:
    if not op.regions[0]:
        op.regions = ((Block(),), *op.regions[1:])


def implicit(terminator: str, regions: int = 0) -> Finish:
    """Ends each region of an op with `terminator`, which has empty `regions`, if it is left out."""

    def finish(op: Op) -> None:
        with_entry_block(op)
        for region in filter(None, op.regions):
            ops = region[-1].ops
            if not ops or ops[-1].name != terminator:
                empty = tuple((Block(),) for _ in range(regions))
                ops.append(Op(terminator, regions=empty, location=op.location))

    return finish


def carried(syntax: OpSyntax, op: Draft, keyword: str) -> tuple[list[Argument], list[Argument]]:
    """An optional `keyword(%a = %x) -> types`, as block arguments and as operands."""
    names, values = syntax.assignments() if syntax.keyword(keyword) else ([], [])
    op.results = syntax.arrow_types()
    return syntax.pair(names, op.results), syntax.pair(values, op.results)


def loop_body(
    syntax: OpSyntax, op: Draft, arguments: list[Argument], terminator: str, regions: int = 0
) -> None:
    op.regions.append(syntax.region(arguments))
    syntax.attributes(op)
    op.finish = implicit(terminator, regions)


def branches(syntax: OpSyntax, op: Draft, terminator: str) -> None:
    op.results = syntax.arrow_types()
    op.regions.append(syntax.region())
    has_else = syntax.keyword("else")
    op.regions.append(syntax.region() if has_else else ())
    syntax.attributes(op)

    def finish(converted: Op) -> None:
        if has_else and not converted.regions[1]:
            converted.regions = (converted.regions[0], (Block(),))
        implicit(terminator)(converted)

    op.finish = finish


def induction_variables(syntax: OpSyntax) -> list[Argument]:
    return [(use, INDEX) for use in syntax.listed("()", syntax.use)]


def iterator_dictionary(syntax: OpSyntax, op: Draft, iterator_type: str) -> None:
    """A dictionary, perhaps an alias, whose iterator types may be plain strings."""
    found = syntax.attribute()
    if not isinstance(found, Dictionary):
        raise syntax.invalid("expected a dictionary with indexing_maps and iterator_types")
    op.attributes.update(found.entries)
    iterators = op.attributes.get("iterator_types")
    if not isinstance(iterators, tuple):
        raise syntax.invalid("expected an array of iterator_types")

    def converted(iterator: Attribute) -> Attribute:
        if iterator in ("parallel", "reduction"):
            return DialectAttribute(iterator_type, str(iterator))
        if not isinstance(iterator, DialectAttribute):
            raise syntax.invalid(f"'{iterator}' is not an iterator type")
        return iterator

    op.attributes["iterator_types"] = tuple(map(converted, iterators))
