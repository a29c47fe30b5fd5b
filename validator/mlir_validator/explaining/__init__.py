"""Turning a confirmed replay into what a report shows."""

from mlir_validator.checking.replay.whole import Replayed
from mlir_validator.explaining.inputs import arguments_of, overlap_lines
from mlir_validator.explaining.story import Story
from mlir_validator.explaining.witness_data import witness_to_json
from mlir_validator.syntax import Text
from mlir_validator.verdicts.report import Counterexample


def counterexample_of(
    replayed: Replayed, texts: tuple[Text, Text] | None = None, without_overlap: str | None = None
) -> Counterexample:
    """Call it inside the replay's term scope. With `texts`, the story quotes the programs."""
    problem = replayed.problem
    arguments = arguments_of(problem, replayed.witness.inputs)
    story = Story(problem, replayed, arguments, texts)
    return Counterexample(
        failure=replayed.failure.kind,
        arguments=arguments,
        story="\n".join([*overlap_lines(problem, without_overlap), story.text]),
        op=story.blamed.name if story.blamed else None,
        line=(story.blamed and story.blamed.location.line) or None,
        witness=witness_to_json(replayed.witness, problem),
    )
