from allauth.account.forms import LoginForm, ResetPasswordForm, SignupForm
from django import forms

from editor.accounts.models import User


class SignInForm(LoginForm):
    def add_prefix(self, field_name: str) -> str:
        """The name that password managers and scripts expect."""
        return "username" if field_name == "login" else field_name


class SignUpForm(SignupForm):
    # Not the invitation's: its author could name their own, and reset the password once the account is worth having.
    address = forms.EmailField(
        label="Mail address",
        required=False,
        max_length=254,
        help_text="Optional. Notices and password reset links go there.",
        widget=forms.EmailInput({"autocomplete": "email"}),
    )

    field_order = ("username", "address")


class ResetForm(ResetPasswordForm):
    def clean_email(self) -> str:
        """Someone with no password signs in through the provider alone, and must stay out once it drops them."""
        address: str = self.cleaned_data["email"]
        users = User.objects.filter(email__iexact=address, is_active=True)
        self.users = [user for user in users if user.has_usable_password()]
        return address


class AddressForm(forms.Form):
    email = forms.EmailField(required=False, max_length=254, widget=forms.EmailInput({"autocomplete": "email"}))
