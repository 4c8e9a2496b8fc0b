"""A run's journal and lease, in the database."""
