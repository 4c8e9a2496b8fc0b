"""Signing in, through django-allauth, and what keeps a signed-in browser safe."""
