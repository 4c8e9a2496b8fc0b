"""Trying and setting up providers and model roles, for the admin site and the API."""
