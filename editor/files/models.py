from django.db import models

from editor.accounts.scoping import WorkspaceRow

NAME_LENGTH = 255


class StoredFile(WorkspaceRow):
    """Made once the content is in storage. The name and media type are those that it first came with."""

    sha256 = models.CharField(max_length=64)
    name = models.CharField(max_length=NAME_LENGTH)
    media_type = models.CharField(max_length=NAME_LENGTH)
    size = models.BigIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    review_at = models.DateTimeField(null=True, db_index=True)
    """When it is deleted, unless something mentions it by then. Null once it is known to be in use."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=("workspace", "sha256"), name="one_file_per_content"),)

    def __str__(self) -> str:
        return self.name
