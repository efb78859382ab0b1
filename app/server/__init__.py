"""The dashboard's web server: launching it, who may use it, and its routes."""
