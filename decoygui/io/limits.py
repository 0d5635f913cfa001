"""How much input is accepted. Each limit lies well above real use."""

from decoygui.problems import Problem

MAX_RESIDUES = 20_000  # in one model, over all its chains
MAX_MODELS = 5_000_000  # in one load
MAX_POOL_BYTES = 64 * 2**30  # the C-alphas of one pool
MAX_RECORD_BYTES = 2**30  # one model's text, one mmCIF file, or one file of scores
MAX_UNPACKED_BYTES = 500 * 2**30  # all the compressed inputs of one load
MAX_EXPANSION = 300  # unpacked size over packed size; coordinates reach 5 to 50
FREE_EXPANSION_BYTES = 2**29  # less than this may expand by any factor
MAX_NESTING = 4  # archives and compression inside each other

TOO_MANY_RESIDUES = f"It has more residues than the limit of {MAX_RESIDUES:,}."
TOO_LONG = f"It is over the limit of {MAX_RECORD_BYTES // 2**20:,} MB for one record or table."


class TooLarge(Problem):
    pass
