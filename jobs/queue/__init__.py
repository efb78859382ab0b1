"""The queue, its worker and the processes that run stages."""
