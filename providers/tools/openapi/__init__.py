"""A REST API as a toolset, with one tool for each operation of its OpenAPI document."""
