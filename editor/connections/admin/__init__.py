"""The admin pages for configuration entries. Importing a module registers its pages."""

from editor.connections.admin import credentials, models, toolsets

__all__ = ["credentials", "models", "toolsets"]
