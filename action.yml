name: MLIR validator gate
description: Validate a corpus of MLIR kernels and transforms, and fail on what is worse than its baseline.
branding:
  icon: check-circle
  color: green

inputs:
  corpus:
    description: The corpus's folder or manifest. For several, one a line.
    default: corpus
  tool:
    description: "The compiler under test, as `[NAME=]COMMAND`. For several, one a line."
  baseline:
    description: The baseline file, if it is not the corpus's own.
  shard:
    description: "`I/N`, to run one part of the corpus."
  arguments:
    description: More arguments for `mlir-validate gate`, one a line.
  packages:
    description: More for pip to install beside the validator, such as your xDSL passes. One a line.
  reports:
    description: The folder for gate.html, gate.xml and gate.sarif.
    default: mlir-validate-reports
  python-version:
    description: The Python that runs the validator. Later steps keep their own.
    default: "3.12"

outputs:
  command:
    description: The path of the installed `mlir-validate`, for later steps.
    value: ${{ steps.install.outputs.command }}

# Inputs reach the scripts as environment variables only, so none is ever read as shell code.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
      name: Install mlir-validator
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PACKAGES: ${{ inputs.packages }}
      run: |
        requirements=("$GITHUB_ACTION_PATH")
        while IFS= read -r line; do
          if [ -n "$line" ]; then requirements+=("$line"); fi
        done <<< "$PACKAGES"
        environment="$RUNNER_TEMP/mlir-validator"
        # In a container, setup-python's interpreter finds its libpython by this alone.
        libraries="$(dirname "$(dirname "$PYTHON")")/lib"
        export LD_LIBRARY_PATH="$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -m venv "$environment"
        "$environment/bin/python" -m pip install --quiet -- "${requirements[@]}"
        # A launcher holds the settings, so that it works in later steps and they keep their own.
        launcher="$environment/mlir-validate"
        printf '#!/usr/bin/env bash\nbin=%q libraries=%q packages=%q\n' \
          "$environment/bin" "$libraries" "${requirements[1]:+yes}" > "$launcher"
        cat >> "$launcher" << 'END'
        if [ -n "$packages" ]; then export PATH="$bin:$PATH"; else export PATH="$PATH:$bin"; fi
        export LD_LIBRARY_PATH="$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        exec "$bin/mlir-validate" "$@"
        END
        chmod +x "$launcher"
        echo "command=$launcher" >> "$GITHUB_OUTPUT"

    - id: gate
      name: Run the gate
      shell: bash
      env:
        COMMAND: ${{ steps.install.outputs.command }}
        CORPUS: ${{ inputs.corpus }}
        TOOL: ${{ inputs.tool }}
        BASELINE: ${{ inputs.baseline }}
        SHARD: ${{ inputs.shard }}
        ARGUMENTS: ${{ inputs.arguments }}
        REPORTS: ${{ inputs.reports }}
      run: |
        words=(gate)
        add_lines() {
          while IFS= read -r line; do
            if [ -n "$line" ]; then words+=("$1$line"); fi
          done <<< "$2"
        }
        add_lines "" "$CORPUS"
        add_lines --tool= "$TOOL"
        add_lines --baseline= "$BASELINE"
        add_lines --shard= "$SHARD"
        words+=(--github "--html=${REPORTS:-.}/gate.html")
        words+=("--junit=${REPORTS:-.}/gate.xml" "--sarif=${REPORTS:-.}/gate.sarif")
        add_lines "" "$ARGUMENTS"
        # The log quotes compilers' messages, which must not pass for workflow commands.
        "$COMMAND" "${words[@]}" | sed -e 's/^\([[:space:]]*\)::/\1: :/' -e 's/##\[/## [/g'
