"""Every page, list and command, on a small installation and on a large one."""
