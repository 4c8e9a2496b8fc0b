import django.db.models.deletion
import editor.fields
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Toolset',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('sealed', editor.fields.JsonTextField(default=dict, editable=False)),
                ('workspace', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.workspace')),
            ],
            options={
                'ordering': ('name',),
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='ToolList',
            fields=[
                ('toolset', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='tool_list', serialize=False, to='connections.toolset')),
                ('tools', editor.fields.JsonTextField(default=list)),
                ('error', editor.fields.JsonTextField(null=True)),
                ('asked_at', models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name='Credential',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('sealed', editor.fields.JsonTextField(default=dict, editable=False)),
                ('workspace', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.workspace')),
            ],
            options={
                'ordering': ('name',),
                'abstract': False,
                'constraints': [models.UniqueConstraint(fields=('workspace', 'name'), name='one_credential_per_name')],
            },
        ),
        migrations.CreateModel(
            name='ModelRole',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('sealed', editor.fields.JsonTextField(default=dict, editable=False)),
                ('workspace', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.workspace')),
            ],
            options={
                'ordering': ('name',),
                'abstract': False,
                'constraints': [models.UniqueConstraint(fields=('workspace', 'name'), name='one_modelrole_per_name')],
            },
        ),
        migrations.CreateModel(
            name='Provider',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('sealed', editor.fields.JsonTextField(default=dict, editable=False)),
                ('workspace', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.workspace')),
            ],
            options={
                'ordering': ('name',),
                'abstract': False,
                'constraints': [models.UniqueConstraint(fields=('workspace', 'name'), name='one_provider_per_name')],
            },
        ),
        migrations.AddConstraint(
            model_name='toolset',
            constraint=models.UniqueConstraint(fields=('workspace', 'name'), name='one_toolset_per_name'),
        ),
    ]
