"""Pages and htmx fragments: one blueprint for each module."""
