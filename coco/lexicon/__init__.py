"""Whole words and phrases, learnt from links and spelling, and how editions render them."""
