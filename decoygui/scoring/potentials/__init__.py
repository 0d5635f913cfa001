"""Statistical potentials in the style of DFIRE, DOPE, RW and OPUS-Ca, from our own counts."""
