"""Checking a translation: its suspect sentences, its key terms and its names."""
