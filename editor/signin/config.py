"""allauth's settings. Its pages and providers load on first use, so workers and commands pay only for its models."""

ACCOUNT_ADAPTER = "editor.signin.adapters.AccountAdapter"
ACCOUNT_FORMS = {
    "login": "editor.signin.forms.SignInForm",
    "reset_password": "editor.signin.forms.ResetForm",
    "signup": "editor.signin.forms.SignUpForm",
}
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "password2*"]
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
ACCOUNT_RATE_LIMITS = {
    "login": "120/m/ip",
    # Second-factor codes are counted under this too.
    "login_failed": "10/m/ip,5/5m/key",
    "strangers_failed": "20/5m/key",
    "reset_password": "20/m/ip,5/h/key",
}

# allauth would keep its own list of each user's addresses, in which a replaced one could still reset the password.
ACCOUNT_USER_MODEL_EMAIL_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_PASSWORD_RESET_TOKEN_GENERATOR = "django.contrib.auth.tokens.PasswordResetTokenGenerator"
PASSWORD_RESET_TIMEOUT = 3600

MFA_ADAPTER = "editor.signin.second_factor.SealingAdapter"
MFA_TOTP_ISSUER = "Flowyard"
MFA_TOTP_TOLERANCE = 1

SOCIALACCOUNT_ADAPTER = "editor.signin.oidc.SsoAdapter"

# Not Redis, which may be flushed at any time. A full table drops live entries, so it is larger than guessing can fill.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "signin_cacheentry",
        "OPTIONS": {"MAX_ENTRIES": 200_000},
    }
}
