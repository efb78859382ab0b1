"""Results as files: tables, reports and taxonomies."""
