"""The real settings on a scratch data folder, so that no test or tool touches a real one."""

import atexit
import os
import shutil
import tempfile

for _name in list(os.environ):
    if _name.startswith(("FLOWYARD_", "OPENAI_")) or _name in ("DATABASE_URL", "REDIS_URL"):
        del os.environ[_name]
os.environ["FLOWYARD_DATA"] = _scratch = tempfile.mkdtemp(prefix="flowyard-tests-")
os.environ["FLOWYARD_EMBEDDINGS"] = "off"
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)

from editor.settings import *  # noqa: E402, F403
from editor.settings import DATA_DIR, DATABASES  # noqa: E402

# A file, so that threads share it under the same locking as in use.
DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
