"""Co+Co (Dufter, Zhao and Schütze), its two halves S-ID and C-ID, and their skip-gram."""
