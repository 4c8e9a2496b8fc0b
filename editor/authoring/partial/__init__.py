"""Runs of part of a draft. Each is an ordinary run of a document derived from it, so the engine's rules all hold."""
