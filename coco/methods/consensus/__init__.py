"""Consensus, the default method."""
