name: Validate MLIR transforms
on: [push, pull_request]
permissions:
  contents: read
env:
  # Where pip finds mlir-validator: git+https://HOST/OWNER/mlir-validator@COMMIT, or a path.
  VALIDATOR: ""
  CORPUS: ""
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install mlir-validator
        run: python -m pip install -- "${VALIDATOR:?fill in VALIDATOR at the top of this workflow}"
      - uses: actions/cache@v5
        with:
          path: ~/.cache/mlir-validator
          key: mlir-validator-${{ github.sha }}
          restore-keys: mlir-validator-
      # Build your compiler here, and add `--tool build/bin/my-opt` below.
      - name: Run the gate
        run: mlir-validate gate "./$CORPUS" --github --html gate.html
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: gate.html
