"""Telling watchers that something has changed: publishing, listening and websockets."""
