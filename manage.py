#!/usr/bin/env python
"""Django's own commands, for work on Flowyard itself. Users have `flowyard`."""

import sys

from django.core.management import execute_from_command_line

from editor.startup import choose_settings

if __name__ == "__main__":
    choose_settings()
    execute_from_command_line(sys.argv)
