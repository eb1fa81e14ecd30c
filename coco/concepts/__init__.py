"""Anymalign's concepts: words and phrases, across editions, that occur in the same sentences."""
