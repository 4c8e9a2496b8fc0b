from django.db import models


class Role(models.TextChoices):
    """A ladder: each role may do all that the ones before it may."""

    VIEWER = "viewer"
    APPROVER = "approver"
    EDITOR = "editor"
    DEPLOYER = "deployer"
    ADMIN = "admin"


RANKS = {role: rank for rank, role in enumerate(Role.values)}
