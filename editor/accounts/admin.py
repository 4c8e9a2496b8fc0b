"""Members, groups and tokens are managed in the web UI."""
