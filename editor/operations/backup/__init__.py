"""A whole installation as one archive, which either kind of database can take back."""
