"""Exploring a space: evidence, splits and mergers, the term check, maps and figures. The app calls these."""

import lazy_loader

# The public names are listed in __init__.pyi. Each is imported on first use, so starting up is quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
