"""One transform: a pass, or a few lines of a schedule."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.writing import ANCHOR, Kernel, listed

HANDLE = "!transform.any_op"


@dataclass(frozen=True)
class Step:
    name: str
    arguments: tuple[str, ...] = ()
    script: tuple[str, ...] = ()
    kin: str = ""
    """Steps of one kin share their implementation, and so their faults."""
    preconditions: Mapping[str, str] = field(default_factory=dict)
    """For each trait that the step is documented not to take, why not."""


StepMaker = Callable[[Choices, Kernel], Step]


def match(handle: str, name: str, anchored: bool = False) -> str:
    attributes = f" attributes{{{ANCHOR}}}" * anchored
    return (
        f'{handle} = transform.structured.match ops{{["{name}"]}}{attributes} in %root'
        f" : ({HANDLE}) -> {HANDLE}"
    )


def on_op(
    kernel: Kernel,
    name: str,
    options: str = "",
    results: int | None = 1,
    *,
    kin: str = "",
    preconditions: Mapping[str, str] | None = None,
) -> Step:
    """`transform.NAME` on the kernel's op. With no `results`, it has only an operand type."""
    line = f"transform.{name} %op {options}".rstrip()
    if results is None:
        line = f"{line} : {HANDLE}"
    else:
        types = f"({listed([HANDLE] * results)})" if results > 1 else HANDLE
        line = f"%new:{results} = {line} : ({HANDLE}) -> {types}"
    script = (match("%op", kernel.op, kernel.anchored), line)
    return Step(f"transform.{name}", (), script, kin, preconditions or {})


def plain_op(name: str, results: int | None = 1, kin: str = "") -> StepMaker:
    return lambda choices, kernel: on_op(kernel, name, "", results, kin=kin)


def patterns(name: str, *options: str) -> StepMaker:
    """The set of patterns, with one of `options`."""

    def make(choices: Choices, kernel: Kernel) -> Step:
        op = f"transform.apply_patterns.{name} {choices.pick('options', options or ('',))}"
        line = f"transform.apply_patterns to %func {{ {op.rstrip()} }} : {HANDLE}"
        return Step(f"apply_patterns.{name}", script=(match("%func", "func.func"), line))

    return make


def mlir_pass(name: str, *options: str, kin: str = "") -> StepMaker:
    """The pass, with one of `options`."""

    def make(choices: Choices, kernel: Kernel) -> Step:
        chosen = choices.shared.pick(f"{name} options", options or ("",))
        return Step(name, (f"--{name}={chosen}" if chosen else f"--{name}",), kin=kin)

    return make


def function_pass(name: str, *options: str) -> StepMaker:
    """A pass that mlir-opt does not nest in functions by itself."""

    def make(choices: Choices, kernel: Kernel) -> Step:
        chosen = choices.shared.pick(f"{name} options", options)
        return Step(name, (f"--pass-pipeline=builtin.module(func.func({name}{{{chosen}}}))",))

    return make


def function_passes(*names: str) -> StepMaker:
    """Such passes in a row, without options. The step has the name of the last."""
    step = Step(names[-1], (f"--pass-pipeline=builtin.module(func.func({','.join(names)}))",))
    return lambda choices, kernel: step


def xdsl_pass(name: str, *options: str) -> StepMaker:
    def make(choices: Choices, kernel: Kernel) -> Step:
        chosen = choices.shared.pick(f"{name} options", options or ("",))
        return Step(name, ("-p", f"{name}{{{chosen}}}" if chosen else name))

    return make
