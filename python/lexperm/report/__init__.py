"""A result as HTML: the report, and the preview in a notebook."""
