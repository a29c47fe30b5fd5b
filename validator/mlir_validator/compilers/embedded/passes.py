"""The passes that the embedded compiler's arguments name: xDSL's, ours, and plug-ins'."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from xdsl.passes import ModulePass
from xdsl.utils.arg_spec import ArgSpec, parse_pipeline
from xdsl.utils.exceptions import ArgSpecParseError

from mlir_encodings.errors import InvalidInput
from mlir_validator.compilers.arguments import PIPELINE_OPTIONS, option_name, option_value
from mlir_validator.compilers.embedded.tile_reduction import TileReductionPass
from mlir_validator.syntax.dialects.builtin import MODULE
from mlir_validator.syntax.plugins import load_plugin, plugin_names

# The schedule runs anyway, and unregistered ops are always kept.
_IMPLIED = {"transform-interpreter", "allow-unregistered-dialect"}


def passes_named(arguments: Sequence[str], overflow_flags: str) -> list[ModulePass]:
    try:
        specs = [spec for pipeline in _pipelines(arguments) for spec in parse_pipeline(pipeline)]
        return [
            _pass_class(spec.name).from_spec(_with_policy(spec, overflow_flags))
            for spec in specs
            if spec.name not in _IMPLIED or spec.parameters
        ]
    except ArgSpecParseError as error:
        raise InvalidInput(f"the pass pipeline is malformed:\n{error}") from None
    except ValueError as error:
        raise InvalidInput(str(error)) from None


def _pipelines(arguments: Sequence[str]) -> Iterator[str]:
    rest = iter(arguments)
    for argument in rest:
        name = option_name(argument)
        if name in PIPELINE_OPTIONS:
            yield option_value(argument, rest)
        elif name == "pass-pipeline":
            yield re.sub(rf"^\s*{MODULE}\((.*)\)\s*$", r"\1", option_value(argument, rest))
        elif not name:
            raise InvalidInput(f"'{argument}' is not an option: name passes as '-p a,b' or '--a'")
        else:
            yield f"{name}{{{option_value(argument, rest)}}}" if "=" in argument else name


def _with_policy(spec: ArgSpec, overflow_flags: str) -> ArgSpec:
    if spec.name != TileReductionPass.name:
        return spec
    given = spec.normalize_parameter_names().parameters
    return replace(spec, parameters={"overflow_flags": (overflow_flags,), **given})


def _pass_class(name: str) -> type[ModulePass]:
    from xdsl.transforms import get_all_passes

    if name == TileReductionPass.name:
        return TileReductionPass
    stock = get_all_passes()
    if name in stock:
        return stock[name]()
    added: dict[str, type[ModulePass]] = {
        each.name: each
        for plugin in map(load_plugin, plugin_names())
        for each in getattr(plugin, "XDSL_PASSES", ())
    }
    if name in added:
        return added[name]
    close = difflib.get_close_matches(name, [TileReductionPass.name, *stock, *added], 1, 0.8)
    advice = f"did you mean '{close[0]}'?" if close else "MLIR's own passes need an mlir-opt"
    raise InvalidInput(f"xDSL has no pass '{name}': {advice}")
