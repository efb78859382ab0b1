"""Chat models: asking one, here or at an address, and keeping its replies."""
