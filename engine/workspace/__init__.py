"""A workspace's contents by name, what is current, and removal. Only this layer writes to the catalog."""
