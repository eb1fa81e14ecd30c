"""Evaluations: a model in, a DataFrame out. Scores and coverage are percentages."""

import lazy_loader

TASKS = ("roundtrip", "translation", "retrieval", "sentiment", "classification", "similarity", "qvec")

# The public names are listed in __init__.pyi. Each is imported on first use, so starting up is quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
