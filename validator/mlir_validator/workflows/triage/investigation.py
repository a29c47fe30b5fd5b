"""The course of a triage: find the step, shrink, blame, and try repairs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mlir_encodings.errors import InvalidInput, LocatedError
from mlir_validator.checking.options import Options
from mlir_validator.checking.solving.budget import Deadline
from mlir_validator.compilers import Compiler, Transform
from mlir_validator.syntax import Program, Text
from mlir_validator.syntax.dialects.transform import without_schedule
from mlir_validator.verdicts.report import SHORT_OF_PROOF, Report, Verdict
from mlir_validator.workflows.triage import DEFAULT_BUDGET, cuts, sizes
from mlir_validator.workflows.triage.blame import find_blame
from mlir_validator.workflows.triage.brackets import changed
from mlir_validator.workflows.triage.evidence import Evidence, gather
from mlir_validator.workflows.triage.finding import Finding
from mlir_validator.workflows.triage.guilt import CheckedStep, Guilt, find_guilty_step
from mlir_validator.workflows.triage.layout import Layout, function_named, tidy, without_blank_lines
from mlir_validator.workflows.triage.repairs import Repairer
from mlir_validator.workflows.triage.shrinking import Case, Shrinker, miniature
from mlir_validator.workflows.triage.steps import Plan, as_one_step, take_apart
from mlir_validator.workflows.triage.trials import (
    INPUT_FILE,
    TARGET_FILE,
    Clock,
    Failing,
    check,
    compile_all,
    read_all,
)

Progress = Callable[[str], None]
_REPLAY_SECONDS = 10.0
_NO_SINGLE_STEP = (
    "The whole transform is wrong, but no single step was refuted against the one before it. "
    "The table of steps shows what each one got."
)
_MAYBE_EARLIER = (
    "The fault may lie earlier, in {}: no output could be read between there and the guilty step."
)
_ONLY_IN_MINIATURE = (
    "At its own sizes the input was neither proved nor refuted in the time allowed. "
    "The failure was found with smaller shapes."
)
_OUT_OF_TIME = "Shrinking ran out of time. A larger --budget may give a smaller input."
_NOT_SHRUNK = (
    "The input is what the guilty step received. It is not shrunk, since the step does not fail "
    "on it when it is started alone."
)


def _silent(message: str) -> None:
    pass


def triage(
    text: Text,
    compiler: Compiler,
    transform: Transform,
    options: Options,
    budget_seconds: float = DEFAULT_BUDGET,
) -> Finding | None:
    """None if nothing is refuted. Raises `LocatedError` if the input or the compiler fails."""
    outcome = investigate(text, compiler, transform, options, budget_seconds)
    return outcome if isinstance(outcome, Finding) else None


def investigate(
    text: Text,
    compiler: Compiler,
    transform: Transform,
    options: Options,
    budget_seconds: float = DEFAULT_BUDGET,
    progress: Progress = _silent,
) -> Finding | Report:
    """Like `triage`, but gives the whole transform's report if nothing is refuted."""
    clock, options = Clock.after(budget_seconds), _one_way(options)
    [output] = compile_all(compiler, [text], transform, options)
    if isinstance(output, LocatedError):
        raise output
    payload, plan = _steps_of(text, compiler, transform, options, output)
    original, source, target = read_all([text, Text(INPUT_FILE, payload.content), output], compiler)
    if isinstance(original, LocatedError):
        raise original
    progress("validating the whole transform")
    is_large = any(sizes.all_at_once(payload.content))
    whole = check(source, target, clock.share(0.2 if is_large else 0.7).limit(options))
    if isinstance(whole, Report) and whole.verdict in (Verdict.PROVED, *SHORT_OF_PROOF):
        return whole
    if isinstance(source, LocatedError):
        raise source
    given, notes = plan, []
    if isinstance(whole, Failing):
        options = whole.focused(options)
    if small := miniature(source, plan, whole, compiler, options, clock.share(0.4)):
        notes += [_ONLY_IN_MINIATURE] * isinstance(whole, Report)
        source, plan, whole = small.failing.source, small.plan, small.failing
        options = whole.focused(options)
    progress("validating each step")
    known: dict[Text, Failing | Report] = {} if is_large else {output: whole}
    if isinstance(whole, Failing):
        known = {whole.target.text: whole}
    guilt = find_guilty_step(source, compiler, plan, options, clock.share(0.7), known)
    failing = guilt.failing or whole
    if isinstance(failing, Report):
        return failing
    options = failing.focused(options)
    step = None if guilt.position is None else given.steps[guilt.position]
    progress(f"the guilty step is {step.name}" if step else "no single step is refuted")
    case = _case_of(guilt, plan, source, compiler, options, clock) if step else Case(plan, failing)
    notes += [_NO_SINGLE_STEP] * (step is None and bool(plan.steps))
    if guilt.unread:
        notes.append(_MAYBE_EARLIER.format(", ".join(each.name for each in guilt.unread)))
    if case is None:
        finding = _explained(_renamed(failing, compiler, options), None, None, options, clock)
        notes.append(_NOT_SHRUNK)
    else:
        progress("shrinking")
        shrinker = Shrinker(case, compiler, options, clock.share(0.75), step is not None)
        case = shrinker.shrink()
        notes += [_OUT_OF_TIME] * (not shrinker.finished)
        progress("blaming an op, and trying repairs")
        finding = _explained(case.failing, compiler, case.plan.transform(), options, clock)
    return replace(
        finding,
        compiler=compiler.title,
        step=step,
        steps=tuple(map(CheckedStep, given.steps, guilt.outcomes)),
        original_lines=len(payload.content.splitlines()),
        notes=tuple(notes),
    )


def investigate_pair(
    source: Text, target: Text, options: Options, budget_seconds: float = DEFAULT_BUDGET
) -> Finding | Report:
    """Triage without a compiler, which can shrink no more than the other functions away."""
    clock, options = Clock.after(budget_seconds), _one_way(options)
    ours, theirs = read_all([source, target], None)
    failing = check(ours, theirs, clock.share(0.5).limit(options))
    if isinstance(failing, Report):
        return failing
    options = failing.focused(options)
    finding = _explained(_renamed(failing, None, options), None, None, options, clock)
    return replace(finding, original_lines=len(tidy(source).content.splitlines()))


def _one_way(options: Options) -> Options:
    if options.equivalent:
        raise InvalidInput("triage checks one direction: leave out --equivalent")
    return replace(options, explain=False, emit_smt=None)


def _steps_of(
    text: Text, compiler: Compiler, transform: Transform, options: Options, output: Text
) -> tuple[Text, Plan]:
    """The payload and its steps, if together they still do what the user's transform does."""
    payload, plan = take_apart(text, transform)
    [again] = compile_all(compiler, [payload], plan.transform(), options)
    if isinstance(again, Text) and tidy(again).content.split() == tidy(output).content.split():
        return payload, plan
    return text, as_one_step(transform)


def _case_of(
    guilt: Guilt, plan: Plan, source: Program, compiler: Compiler, options: Options, clock: Clock
) -> Case | None:
    """The guilty step with as little as can be before it. A schedule op needs its handles."""
    assert guilt.failing and guilt.position is not None
    steps = plan.steps[: guilt.position + 1]
    if len(steps) == 1:
        return Case(plan.keeping(steps), guilt.failing)
    script = [step for step in steps if step.kind == "schedule op"]
    before = guilt.before_schedule
    for text, kept in (
        (before, script) if before else (guilt.failing.source.text, steps[-1:]),
        (source.text, steps),
    ):
        text = tidy(Text(INPUT_FILE, text.content))
        outputs = compile_all(compiler, [text], plan.keeping(kept).transform(), options)
        ours, theirs = read_all([text, *outputs], compiler)
        known = guilt.failing
        if [text, *outputs] == [known.source.text, known.target.text]:
            return Case(plan.keeping(kept), known)
        result = check(ours, theirs, clock.share(0.3).limit(options))
        if isinstance(result, Failing):
            return Case(plan.keeping(kept), result)
    return None


def _renamed(failing: Failing, compiler: Compiler | None, options: Options) -> Failing:
    """The pair under the names of the report's files, and without the functions that pass."""

    def alone(program: Program, name: str) -> Text:
        layout = Layout(program)
        function = function_named(program.module, failing.report.name)
        others = (
            cuts.unneeded_symbols(layout, function)
            if function and failing.kind != "interface"
            else []
        )
        content = changed(layout.content, [(layout.spans[op], "") for op in others])
        return Text(name, without_blank_lines(without_schedule(content, keep_lines=False)))

    texts = [alone(failing.source, INPUT_FILE), alone(failing.target, TARGET_FILE)]
    ours, theirs = read_all(texts, compiler)
    result = check(ours, theirs, options)
    return result if isinstance(result, Failing) else failing


def _explained(
    failing: Failing,
    compiler: Compiler | None,
    transform: Transform | None,
    options: Options,
    clock: Clock,
) -> Finding:
    command = (
        compiler and transform and compiler.command(INPUT_FILE, transform, failing.source.text)
    )
    finding = Finding(
        source=failing.source,
        target=failing.target,
        report=failing.report,
        options=options,
        transform=transform,
        command=tuple(command or ()),
    )
    if failing.kind == "interface":  # Nothing runs, so no op is to blame.
        return finding
    use = partial(gather, deadline=Deadline.after(_REPLAY_SECONDS))
    gathered = finding.witness_file().replay_into(use, _REPLAY_SECONDS)
    evidence = gathered if isinstance(gathered, Evidence) else None
    return replace(
        finding,
        evidence=evidence,
        blame=find_blame(failing, evidence, compiler, transform),
        repairs=Repairer(failing, compiler, options, clock).repairs(),
    )
