"""Long work. A row in the database is the truth about it, and a Celery message only wakes a worker."""
