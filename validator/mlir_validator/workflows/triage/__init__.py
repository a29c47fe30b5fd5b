"""From a transform that gives wrong results to a bug report.

`investigation.triage` makes a `Finding`, `folder.write_folder` writes it out, and
`runner.confirm_with_runner` shows it under mlir-runner.
"""

DEFAULT_BUDGET = 45.0
