"""Playbooks: steps that an outside agent follows by itself. Nothing here executes one."""
