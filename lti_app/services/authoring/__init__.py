"""Banks: generating, reviewing, copying and exporting their questions."""
