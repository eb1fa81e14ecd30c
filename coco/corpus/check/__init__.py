"""The corpus check: untranslated copies, shifted passages, and the report of them."""
