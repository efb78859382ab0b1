"""The choices in the page's address, and a visitor's session."""
