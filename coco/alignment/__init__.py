"""Word links: which token of a sentence translates which token of its twin."""
