from django.contrib.sessions.models import Session
from django.utils import timezone

from editor.signin.models import CacheEntry


def forget_expired_sign_ins() -> None:
    now = timezone.now()
    for old in (Session.objects.filter(expire_date__lt=now), CacheEntry.objects.filter(expires__lt=now)):
        if old.exists():
            old.delete()
