import sys

from eagle_patch.cli import main

sys.exit(main())
