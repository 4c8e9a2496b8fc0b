"""Tokens and cost, added up by the database."""

from datetime import timedelta

from django.db.models import Count, Sum
from django.utils import timezone

from editor.runs.models import Run
from runtime.language.data import JsonObject

_TOTALS = {"inputTokens": "spent_input", "outputTokens": "spent_output", "usd": "spent_usd"}


def spending(deployment_id: int, days: int) -> JsonObject:
    runs = Run.objects.filter(deployment=deployment_id, created_at__gte=timezone.now() - timedelta(days=days))
    totals = {shown: Sum(column, default=0) for shown, column in _TOTALS.items()}
    return runs.aggregate(runs=Count("id"), **totals)
