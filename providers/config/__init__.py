"""Providers, model roles, toolsets and credentials, as the operator sets them."""

from providers.config.entries import (
    Config,
    CredentialConfig,
    Entry,
    McpHttp,
    McpStdio,
    ModelConfig,
    ModelOptions,
    ProviderConfig,
    ProviderSettings,
    PythonModule,
    ToolsetConfig,
)
from providers.config.environment import config_from_environment, resolved
from providers.config.files import ConfigError, dump_config, load_config
from providers.config.secrets import SecretPath, is_reference, map_secrets, secrets_of

__all__ = [
    "Config",
    "ConfigError",
    "CredentialConfig",
    "Entry",
    "McpHttp",
    "McpStdio",
    "ModelConfig",
    "ModelOptions",
    "ProviderConfig",
    "ProviderSettings",
    "PythonModule",
    "SecretPath",
    "ToolsetConfig",
    "config_from_environment",
    "dump_config",
    "is_reference",
    "load_config",
    "map_secrets",
    "resolved",
    "secrets_of",
]
