import threading
import time
from typing import Any

from django.conf import settings
from django.db.backends.postgresql import base
from psycopg import Error
from psycopg_pool import PoolTimeout

PATIENCE_SECONDS = 15
IDLE_TRANSACTION_SECONDS = max(settings.LEASE_SECONDS, 5)


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """The pool's own check and reconnection sleep twice as long after each failure, which outlasts a lease.

        So it checks nothing and gives up after a second (see `environment.postgres_database`), and is asked again.
        """
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                if self._is_alive(connection := super().get_new_connection(conn_params)):
                    return connection
            except PoolTimeout:
                if time.monotonic() > give_up_at:
                    raise PoolTimeout(f"no connection to PostgreSQL came within {PATIENCE_SECONDS} s") from None

    def _is_alive(self, connection: Any) -> bool:
        """The same round trip has PostgreSQL end the transaction, and free the locks, of a process that falls silent.

        Commands and migrations may think for long inside one. Only they use the main thread.
        """
        seconds = 0 if threading.current_thread() is threading.main_thread() else IDLE_TRANSACTION_SECONDS
        try:
            connection.autocommit = True
            connection.execute(f"SET idle_in_transaction_session_timeout = '{seconds}s'", prepare=False)
        except Error:
            connection.close()
            if self.pool:
                self.pool.putconn(connection)
            return False
        return True
