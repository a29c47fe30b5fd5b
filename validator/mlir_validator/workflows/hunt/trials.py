"""A kernel and its transform, made from a seed and a position."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from mlir_validator.compilers import Compiler, Transform
from mlir_validator.syntax import Text
from mlir_validator.syntax.dialects.transform import ENTRY_POINT
from mlir_validator.workflows.hunt.choices import Choices, Twist
from mlir_validator.workflows.hunt.plans import Plan, plans_for
from mlir_validator.workflows.hunt.steps.step import HANDLE, Step

INPUT_NAME = "generated.mlir"
BATCH_SIZE = 10


@dataclass(frozen=True)
class Trial:
    text: Text
    """With its schedule embedded, so that a batch can differ in schedules and be one call."""
    transform: Transform
    last_step: Step
    twists: tuple[Twist, ...]
    broken_precondition: str | None

    @property
    def traits(self) -> frozenset[str]:
        return frozenset(trait for trait, _ in self.twists)


@dataclass(frozen=True)
class Batch:
    """Trials of one plan. Every round of batches takes each plan of each compiler once."""

    compiler: Compiler
    plan: Plan
    seed: str

    @staticmethod
    def numbered(number: int, seed: int, compilers: Sequence[Compiler]) -> Batch:
        everything = [(compiler, plan) for compiler in compilers for plan in plans_for(compiler)]
        round, position = divmod(number, len(everything))
        Random(f"{seed}/round {round}").shuffle(everything)
        return Batch(*everything[position], f"{seed}/{number}")

    @property
    def subject(self) -> str:
        """The tool and the step that it tries."""
        choices = Choices(self.seed, self.seed, avoided=self.plan.avoided)
        return f"{self.compiler.name} {self.plan.step(choices, self.plan.kernel(choices)).name}"

    def trial(self, position: int, left_out: frozenset[Twist] = frozenset()) -> Trial:
        plan = self.plan
        choices = Choices(f"{self.seed}/{position}", self.seed, left_out, plan.avoided)
        kernel = plan.kernel(choices)
        steps = [plan.step(choices, kernel)]
        if plan.sequels and choices.shared.twist(f"after {steps[0].name}", 0.3):
            steps.append(choices.shared.pick("sequel", plan.sequels)(choices, kernel))
        rules = steps[0].preconditions
        return Trial(
            Text(INPUT_NAME, kernel.text + _schedule(steps[0].script)),
            Transform(tuple(argument for step in steps for argument in step.arguments)),
            steps[-1],
            tuple(choices.taken),
            next((rules[trait] for trait, _ in choices.taken if trait in rules), None),
        )


def _schedule(script: Sequence[str]) -> str:
    if not script:
        return ""
    return "\n".join([
        "module attributes {transform.with_named_sequence} {",
        f"  transform.named_sequence @{ENTRY_POINT}(%root: {HANDLE} {{transform.readonly}}) {{",
        *(f"    {line}" for line in (*script, "transform.yield")),
        "  }",
        "}\n",
    ])  # fmt: skip
