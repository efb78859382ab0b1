"""The queue, its worker and the processes that run stages.

Three kinds of process take part, and each dies with the one that started it:

1. A command or the dashboard submits and watches jobs (`job_queue`), and keeps a worker alive (`supervisor`).
2. The worker (`worker`) takes a lease (`leases`) and runs jobs (`workflow`), one stage at a time (`runner`).
3. Each stage runs in a process of its own (`child`), which can be killed without harm to the others.
"""
