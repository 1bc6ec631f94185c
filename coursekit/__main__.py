import sys

from coursekit.commands.cli import main

sys.exit(main())
