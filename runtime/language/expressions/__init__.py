"""Jinja expressions and templates over plain data.

`syntax` parses and refuses what the language leaves out, `lowering` rewrites the tree so that every operation goes
through `operators` or a filter, and `compiler` hands the result to Jinja's sandbox. The checker reads the same trees.
"""
