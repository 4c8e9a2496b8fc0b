"""Providers, model roles, toolsets and credentials, as the operator sets them."""
