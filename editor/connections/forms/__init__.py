"""The admin site's forms for configuration entries."""
