"""What a worker process does: drive runs on one loop, and keep their leases."""
