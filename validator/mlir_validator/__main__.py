import sys

from mlir_validator.cli.main import main

sys.exit(main())
