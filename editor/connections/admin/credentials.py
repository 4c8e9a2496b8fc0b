from django.contrib import admin

from editor.admin.site import site
from editor.connections.admin.entries import EntryAdmin, shown_by_type
from editor.connections.forms import credentials
from editor.connections.models import Credential
from providers.config.entries import FIELDS_BY_CREDENTIAL


@admin.register(Credential, site=site)
class CredentialAdmin(EntryAdmin):
    form = credentials.CredentialForm
    list_display = ("name", "sent_to", "health")
    conditional_fields = shown_by_type(FIELDS_BY_CREDENTIAL)
    fields = ("name", "hosts", "type", *conditional_fields)

    def sent_to(self, row: Credential) -> str:
        return ", ".join(row.sealed_entry.hosts)
