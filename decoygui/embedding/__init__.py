"""Low-dimensional spaces of a pool: autoencoders and their baselines."""
