"""Django's settings, made from the environment. docs/operating.md lists the variables."""

import django_stubs_ext

from editor import environment
from editor.admin import theme
from editor.assets import TEMPLATES_DIR, UI_DIR, cache_hashed_files
from editor.operations import logs
from editor.signin.config import *  # noqa: F403
from editor.signin.policy import content_security_policy

# Lets Django's classes take type arguments at run time.
django_stubs_ext.monkeypatch()

EMBEDDED = environment.is_embedded()
DATA_DIR = environment.data_folder()
REDIS_URL = environment.text("REDIS_URL")
ALLOWED_NETWORKS = environment.allowed_networks()
SECRET_KEY = environment.secret_key(DATA_DIR, embedded=EMBEDDED)
SECRET_KEY_FALLBACKS = environment.words("FLOWYARD_OLD_SECRET_KEYS")
DEBUG = False

DATABASES = {"default": environment.sqlite_database(DATA_DIR) if EMBEDDED else environment.postgres_database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHANNEL_LAYERS = {
    "default": {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": {"capacity": 10_000}}
    if EMBEDDED
    else {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}}
}
LEASE_SECONDS = environment.whole_number("FLOWYARD_LEASE_SECONDS", default=10)
RUNS_PER_WORKER = environment.whole_number("FLOWYARD_RUNS_PER_WORKER", default=500)

_public = environment.public_url()
PUBLIC_URL = _public.geturl() if _public else ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *environment.words("FLOWYARD_ALLOWED_HOSTS")]
ALLOWED_HOSTS += [_public.hostname] if _public and _public.hostname else []
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
CONTENT_SECURITY_POLICY = content_security_policy(PUBLIC_URL)
OIDC = environment.oidc_client()

_is_https = PUBLIC_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = _is_https
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if _is_https else None
SECURE_SSL_HOST = _public.netloc if _public else None
# Programs beside the server call it directly, and a redirect would not take back the token that they have sent.
SECURE_REDIRECT_EXEMPT = [r"^(api/v1/(?!docs$)|webhook/|mcp|healthz|livez|readyz|metrics)"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _is_https else 0
# HSTS preloading binds a whole domain for years, so it is for the domain's owner to ask for.
SILENCED_SYSTEM_CHECKS = ["security.W021"]

DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 1024 * 1024

INSTALLED_APPS = [
    "unfold.apps.BasicAppConfig",
    # The admin's modules load with the URLs, so that workers and commands do not pay for them.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "servestatic",
    # Installed, ninja serves its API browser from here and not from a CDN.
    "ninja",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "editor.accounts",
    "editor.signin",
    "editor.workflows",
    "editor.deployments",
    "editor.connections",
    "editor.runs",
    "editor.inbox",
    "editor.files",
    "editor.triggers",
    "editor.testing",
    "editor.members",
    "editor.playbooks",
    "editor.search",
    "editor.assistant",
    "editor.audit",
    "editor.operations",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "editor.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [TEMPLATES_DIR],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "editor.signin.context.sso",
            ]
        },
    }
]

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [{"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"}]
LOGIN_URL = LOGOUT_REDIRECT_URL = "/accounts/login/"
LOGIN_REDIRECT_URL = "/"

STATIC_URL = "/static/"
STATICFILES_DIRS = [UI_DIR] if UI_DIR.is_dir() else []
SERVESTATIC_USE_FINDERS = True
# Entry files keep their names from release to release, so browsers must ask; the rest have a hash in theirs.
SERVESTATIC_MAX_AGE = 0
SERVESTATIC_ADD_HEADERS_FUNCTION = cache_hashed_files

MEDIA_ROOT = DATA_DIR / "files"
STORAGES = {
    "default": {"BACKEND": "editor.files.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

UNFOLD = theme.UNFOLD

TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = logs.LOGGING
