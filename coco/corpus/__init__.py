"""Sentence-aligned text: the corpus, its tokeniser, readers, named data sets and the corpus check."""
