"""What every admin page and form has in common."""

from typing import Any

from django import forms
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold import widgets
from unfold.admin import ModelAdmin

from editor.admin.site import AdminRequest
from editor.audit.log import noun_of, record

_STYLED: dict[type[forms.Widget], type[forms.Widget]] = {
    forms.TextInput: widgets.UnfoldAdminTextInputWidget,
    forms.NumberInput: widgets.UnfoldAdminDecimalFieldWidget,
    forms.Select: widgets.UnfoldAdminSelectWidget,
    forms.CheckboxInput: widgets.UnfoldBooleanSwitchWidget,
}


class RequestForm(forms.ModelForm[Any]):
    """Knows who fills it in, and gives its own fields the look that unfold gives to a model's."""

    request: AdminRequest

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            if styled := _STYLED.get(type(field.widget)):
                plain, field.widget = field.widget, styled(attrs=field.widget.attrs)
                if isinstance(plain, forms.Select):
                    field.widget.choices = plain.choices


class WorkspaceAdmin(ModelAdmin):
    """The site lets in only admins, so there are no finer permissions."""

    form: Any = RequestForm
    warn_unsaved_form = True

    def get_queryset(self, request: Any) -> QuerySet[Any]:
        rows: QuerySet[Any] = self.model.objects.visible_to(request.actor)
        return rows

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, obj, change, **kwargs)
        # Safe on the class, since Django makes a new one for each request.
        form.request = request
        return form

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        """Django calls this in the transaction that saves the row. Only the names of fields are recorded."""
        super().save_related(request, form, formsets, change)
        if not change:
            record(request.actor, f"{noun_of(self.model)}.created", form.instance)
        elif form.changed_data:
            record(request.actor, f"{noun_of(self.model)}.changed", form.instance, fields=form.changed_data)

    def delete_model(self, request: Any, obj: Any) -> None:
        record(request.actor, f"{noun_of(self.model)}.deleted", obj)
        obj.delete()

    @transaction.atomic
    def delete_queryset(self, request: Any, queryset: QuerySet[Any]) -> None:
        for row in queryset:
            self.delete_model(request, row)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return True

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest) -> bool:
        return True

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True
