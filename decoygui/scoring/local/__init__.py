"""`local`: a single-model scorer that judges each residue by its surroundings."""
