"""The course of a triage: find the step, shrink, blame, and try repairs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mlir_encodings.errors import InvalidInput, LocatedError
from mlir_encodings.ir import Op
from mlir_encodings.ir.rewriting import Edit
from mlir_validator.checking.options import Options
from mlir_validator.checking.solving.budget import Deadline
from mlir_validator.compilers import Compiler, Transform
from mlir_validator.compilers.interface import LEAST_COMPILER_SECONDS
from mlir_validator.pipelines.chains import Run
from mlir_validator.pipelines.plans import Plan
from mlir_validator.pipelines.steps import read_all
from mlir_validator.syntax import Program, Text
from mlir_validator.syntax.texts import without_blank_lines
from mlir_validator.verdicts.report import SHORT_OF_PROOF, Report, Verdict
from mlir_validator.workflows.triage import DEFAULT_BUDGET, cuts, sizes
from mlir_validator.workflows.triage.blame import find_blame
from mlir_validator.workflows.triage.evidence import Evidence, gather
from mlir_validator.workflows.triage.finding import Finding
from mlir_validator.workflows.triage.guilt import CheckedStep, Guilt, find_guilty_step
from mlir_validator.workflows.triage.repairs import Repairer
from mlir_validator.workflows.triage.shrinking import Case, Shrinker, miniature, sliced_pair
from mlir_validator.workflows.triage.styles import (
    Reader,
    faithful_text,
    payload_of,
)
from mlir_validator.workflows.triage.trials import (
    INPUT_FILE,
    TARGET_FILE,
    Clock,
    Failing,
    check,
    compile_all,
    function_named,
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
_NOT_PRINTABLE = "The input is not shrunk, since it no longer fails once it is printed again."
_SLICED = (
    "Both programs are cut down to the first ops that differ. Their arguments stand for values "
    "that came out alike in both."
)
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
    last_step: int | None = None,
) -> Finding | Report:
    """Like `triage`, but gives the whole transform's report if nothing is refuted.

    With `last_step`, later steps are left out, and a wrong one counts even if the whole is right.
    """
    clock, options = Clock.after(budget_seconds), _one_way(options)
    run = _run_of(text, compiler, transform, options, last_step)
    payload, plan, output = run.payload, run.plan, run.output
    if not isinstance(output, Text):
        raise output
    output = Text(TARGET_FILE, output.content)
    texts = [text, Text(INPUT_FILE, payload.content), output]
    original, source, target = read_all(texts, compiler.reader)
    if isinstance(original, LocatedError):
        raise original
    progress("validating the whole transform")
    is_large = isinstance(source, Program) and any(sizes.all_at_once(source.module))
    whole = check(source, target, clock.share(0.2 if is_large else 0.7).limit(options))
    is_right = isinstance(whole, Report) and whole.verdict in (Verdict.PROVED, *SHORT_OF_PROOF)
    if isinstance(whole, Report) and is_right and last_step is None:
        return whole
    if isinstance(source, LocatedError):
        raise source
    given, notes = plan, []
    if isinstance(whole, Failing):
        options = whole.focused(options)
    if not is_right and (
        small := miniature(source, plan, whole, compiler, options, clock.share(0.4))
    ):
        notes += [_ONLY_IN_MINIATURE] * isinstance(whole, Report)
        plan, whole = small.plan, small.failing
        source, target = whole.source, whole.target
        run = replace(run, plan=plan, output=target.text)
        options = whole.focused(options)
    progress("validating each step")
    known = whole if isinstance(whole, Failing) or not is_large else None
    guilt = find_guilty_step(
        replace(run, payload=source.text), source, target, known, options, clock.share(0.7)
    )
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
        finding = _of_pair(failing, compiler.reader, options, clock)
        notes += finding.notes or [_NOT_SHRUNK]
    else:
        progress("shrinking")
        shrinker = Shrinker(case, compiler, options, clock.share(0.75), step is not None)
        start, case = case, shrinker.shrink()
        notes += [_NOT_PRINTABLE] * (case is start) if shrinker.finished else [_OUT_OF_TIME]
        progress("blaming an op, and trying repairs")
        finding = _explained(
            case.failing, compiler.reader, options, clock, compiler, case.plan.transform()
        )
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
    """Triage without a compiler, which can only cut away what the two programs agree on."""
    clock, options = Clock.after(budget_seconds), _one_way(options)
    ours, theirs = read_all([source, target])
    failing = check(ours, theirs, clock.share(0.5).limit(options))
    if isinstance(failing, Report):
        return failing
    options = failing.focused(options)
    finding = _of_pair(failing, None, options, clock)
    return replace(finding, original_lines=len(payload_of(source).splitlines()))


def _one_way(options: Options) -> Options:
    if options.equivalent:
        raise InvalidInput("triage checks one direction: leave out --equivalent")
    return replace(options, explain=False, emit_smt=None)


def _run_of(
    text: Text, compiler: Compiler, transform: Transform, options: Options, last_step: int | None
) -> Run:
    timeout = max(options.timeout, LEAST_COMPILER_SECONDS)
    [output] = compiler.compile_many([text], transform, timeout)
    if not isinstance(output, Text) and last_step is None:
        raise output
    run = Run.of(compiler, text, Text(text.name, payload_of(text)), transform, output, timeout)
    if last_step and last_step > len(run.plan.steps):
        raise InvalidInput(f"there is no step {last_step}: the last is {len(run.plan.steps)}")
    return run.up_to(last_step) if last_step else run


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
        text = Text(INPUT_FILE, without_blank_lines(text.content))
        outputs = compile_all(compiler, [text], plan.keeping(kept).transform(), options)
        ours, theirs = read_all([text, *outputs], compiler.reader)
        known = guilt.failing
        if [text, *outputs] == [known.source.text, known.target.text]:
            return Case(plan.keeping(kept), known)
        result = check(ours, theirs, clock.share(0.3).limit(options))
        if isinstance(result, Failing):
            return Case(plan.keeping(kept), result)
    return None


def _of_pair(failing: Failing, reader: Reader, options: Options, clock: Clock) -> Finding:
    """The pair without the functions that pass. Where it can, each side keeps its own text."""

    def alone(program: Program, name: str, keeps_text: bool) -> Text:
        function = function_named(program.module, failing.report.name)
        others: list[Op] = []
        if function and failing.kind != "interface":
            others = cuts.unneeded_symbols(program.module, function)
        if keeps_text and not others:
            return Text(name, payload_of(program.text))
        module = Edit(dict.fromkeys(others, ())).applied_to(program.module)
        return Text(name, faithful_text(program, module, reader))

    sliced = sliced_pair(failing, reader, options, clock.share(0.7))
    failing = sliced or failing
    source, second_round = alone(failing.source, INPUT_FILE, True), clock.share(0.3)
    for keeps_text in (True, False):
        ours, theirs = read_all([source, alone(failing.target, TARGET_FILE, keeps_text)], reader)
        result = check(ours, theirs, options)
        finding = _explained(
            result if isinstance(result, Failing) else failing, reader, options, clock
        )
        # A diff applies to a printed target, which is worth a second round if there is time.
        if all(repair.applies for repair in finding.repairs) or second_round.remaining <= 0:
            break
    return replace(finding, notes=(_SLICED,) * bool(sliced))


def _explained(
    failing: Failing,
    reader: Reader,
    options: Options,
    clock: Clock,
    compiler: Compiler | None = None,
    transform: Transform | None = None,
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
        repairs=Repairer(failing, reader, options, clock).repairs(),
    )
