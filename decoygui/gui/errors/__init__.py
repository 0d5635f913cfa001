"""How well the autoencoder rebuilds each decoy, and where it fails."""
