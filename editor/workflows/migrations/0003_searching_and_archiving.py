import uuid
from typing import Any

from django.db import migrations, models

import editor.fields


def give_each_a_uid(apps: Any, schema_editor: Any) -> None:
    workflows = apps.get_model("workflows", "Workflow").objects
    for pk in workflows.values_list("pk", flat=True):
        workflows.filter(pk=pk).update(uid=uuid.uuid4())


class Migration(migrations.Migration):
    # PostgreSQL cannot alter a table in the transaction that updated its rows.
    atomic = False
    dependencies = [("workflows", "0002_version_notes")]

    operations = [
        migrations.AddField("workflow", "archived", models.BooleanField(default=False)),
        migrations.AddField("workflow", "categories", models.TextField(default="")),
        migrations.AddField("workflow", "save_ids", editor.fields.JsonTextField(default=list)),
        migrations.AddField("workflow", "search_text", models.TextField(default="")),
        migrations.AddField("workflow", "uid", models.UUIDField(null=True)),
        migrations.RunPython(give_each_a_uid, migrations.RunPython.noop),
        migrations.AlterField("workflow", "uid", models.UUIDField(default=uuid.uuid4, unique=True)),
        migrations.AddIndex(
            "workflow", models.Index(fields=["workspace", "updated_at", "id"], name="workflows_by_time")
        ),
    ]
