"""What every admin page and form has in common."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold import widgets
from unfold.admin import ModelAdmin

from editor.admin.site import AdminRequest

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
