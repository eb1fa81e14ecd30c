"""One reader a format. Each turns files into `Source`s, which `coco.corpus.assembly` makes a corpus of."""
