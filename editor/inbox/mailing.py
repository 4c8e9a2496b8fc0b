from editor.inbox.notifying.sending import notify as mail_notices

__all__ = ["mail_notices"]
