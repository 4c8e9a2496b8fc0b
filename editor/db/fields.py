"""A column that gives any JSON value back exactly, which `jsonb` does not: it reorders keys and refuses NUL."""

import json
from typing import Any

from django.db import models

from runtime.language.data import Json


class JsonTextField(models.Field[Json, Json]):
    empty_strings_allowed = False

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Json) -> str | None:
        if value is None and self.null:
            return None
        return json.dumps(value, separators=(",", ":"), allow_nan=False)

    def from_db_value(self, value: str | None, *_: Any) -> Json:
        return None if value is None else json.loads(value)
