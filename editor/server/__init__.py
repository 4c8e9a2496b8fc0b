"""The three parts of a server. Embedded mode runs them all in one process."""
