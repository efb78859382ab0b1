"""The Data page: add files, build on them, watch the jobs and free disk space."""
