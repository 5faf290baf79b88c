"""`python -m relational` is the `relational` command."""

import sys

from relational.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
