"""Django's PostgreSQL backend, made to ride out a restart of the server and a frozen process."""
