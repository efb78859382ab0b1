"""`Workspace`'s calls that change what it holds: importing, uploads, building, jobs and deleting."""
