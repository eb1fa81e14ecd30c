"""The shared word space: look-up, round trips, sentence vectors, saving and export."""
