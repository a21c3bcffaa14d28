"""`python -m mlirpy`."""

import sys

from mlirpy.cli import main

if __name__ == "__main__":
    sys.exit(main())
