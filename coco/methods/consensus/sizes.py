"""How much of a corpus consensus reads. The estimates need this without importing the method."""

PANEL = 20  # editions, unless the user chooses otherwise
REGRESSION_SENTENCES = 60_000  # a larger corpus is sampled for the regression; links use all of it
