"""Background processing: the queues, the workers and their tasks."""
