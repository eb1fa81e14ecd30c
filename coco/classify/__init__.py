"""Classifiers that learn labels in one language and predict them in all."""
