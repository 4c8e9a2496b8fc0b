"""The database for every app: calls from async code, grouped writes, exact JSON and the PostgreSQL backend."""
