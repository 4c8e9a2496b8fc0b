"""The admin site's frame. Each app registers its own pages in its `admin` module."""
