"""Z3 keeps its settings for the whole process. The caller's are put aside while we use it."""

import re
from collections.abc import Mapping

Settings = Mapping[str, str]

_OURS = {
    "memory_max_size": "4096",
    "ctrl_c": "false",
    "smt.arith.nl.nra": "false",
    # These outlast a reset, or act as soon as there is a context.
    "memory_max_alloc_count": "0",
    "memory_high_watermark": "0",
    "memory_high_watermark_mb": "0",
    "trace": "false",
    "verbose": "0",
    "warning": "true",
}
_defaults: dict[str, str] = {}
_MODULES = (
    "ackermannization", "algebraic", "combined_solver", "factor", "fp", "lp", "model",
    "model_evaluator", "nlsat", "nnf", "opt", "parallel", "parser", "pi", "pp", "rcf", "rewriter",
    "sat", "sls", "smt", "solver", "tactic", "tptp",
)  # fmt: skip
_LISTED = re.compile(r"^  (\S+) \(", re.MULTILINE)
_has_caller = True


def own_the_process() -> None:
    """No other code uses Z3 here, which saves reading its 800 settings for each function."""
    global _has_caller
    _has_caller = False


def setting_names() -> list[str]:
    """Z3 lists those of a module only in its complaint about one that the module lacks."""
    import z3

    names = []
    context = z3.Context()
    for prefix in ("", *(f"{module}." for module in _MODULES)):
        try:
            reply = z3.Z3_eval_smtlib2_string(context.ref(), f"(set-option :{prefix}none 0)")
        except z3.Z3Exception as error:
            reply = error.value.decode()
        names += [prefix + name for name in _LISTED.findall(reply)]
    return names


def put_aside() -> Settings:
    """Gives the caller's settings, and leaves Z3 with its defaults and ours."""
    import z3

    theirs = {name: z3.get_param(name) for name in _OURS}
    found = {}
    if _has_caller:
        _set(_OURS)
        names = _defaults or [name for name in setting_names() if name not in _OURS]
        found = {name: z3.get_param(name) for name in names}
    restore(_OURS)
    if not _defaults:
        _defaults.update({name: z3.get_param(name) for name in found})
    return theirs | {name: value for name, value in found.items() if value != _defaults[name]}


def restore(settings: Settings) -> None:
    """All others get their defaults, even those that a script has set."""
    import z3

    z3.reset_params()
    _set(settings)


def _set(settings: Settings) -> None:
    import z3

    for name, value in settings.items():
        z3.Z3_global_param_set(name, value)
