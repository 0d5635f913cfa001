"""Narrowing a pool to a domain, a chain or its confident part."""

import re
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from decoygui.arrays import Bools, Ints
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.problems import Problem
from decoygui.residues import Residues

_FEWEST_RESIDUES = 3
_CONFIDENT_RUN = 3  # residues in a row, so that one stray value does not save a tail
_FORMS = "Write a selection like 10-80, A, A:5-60,B or plddt>70."
_RANGE = re.compile(r"(?:(?P<chain>\w+):)?(?P<first>-?\d+)(?:-(?P<last>-?\d+))?")
_CHAIN = re.compile(r"(?P<chain>\w+):?")
_CONFIDENCE = re.compile(r"plddt>=?(?P<threshold>\d+\.?\d*)", re.IGNORECASE)


class BadSelection(Problem):
    pass


def select_residues(pool: Pool, text: str, job: Job | None = None) -> Pool:
    """The pool of just these residues, which every later analysis then works on.

    Commas join chains and ranges of the authors' numbers. ``plddt>70`` cuts the low-confidence
    tails from each chain. Labels from a native are computed again; scores stay until you rank.
    """
    narrowed = replace(with_residues(pool, selected(pool, text)), selection=text)
    if pool.native is not None and "lddt" in pool.residue_columns:
        from decoygui.workflows.compare import compare

        return compare(narrowed, job=job)
    return narrowed


def selected(pool: Pool, text: str) -> Ints:
    """The positions of the residues that a selection names."""
    named = np.zeros(len(pool.residues), bool)
    confident = np.ones(len(pool.residues), bool)
    for term in re.sub(r"\s*([-:>=,])\s*", r"\1", text.strip()).split(","):
        if found := _CONFIDENCE.fullmatch(term):
            threshold = float(found["threshold"])  # some predictors count from 0 to 1
            confident &= _without_tails(pool, threshold * 100 if threshold <= 1 else threshold)
        else:
            named |= _named(pool, term)
    positions = np.flatnonzero(named & confident if named.any() else confident)
    if len(positions) < _FEWEST_RESIDUES:
        raise BadSelection(
            f"{text!r} leaves {len(positions)} of the residues of {pool.name}, and a superposition "
            f"needs {_FEWEST_RESIDUES}. Select more."
        )
    return positions


def with_residues(pool: Pool, positions: Ints) -> Pool:
    """Just these residues, with each model's coverage of them."""
    pool = pool.take_residues(positions)
    if "coverage" not in pool.columns:
        return pool
    return pool.with_columns(replace(pool.column("coverage"), values=pool.mask.mean(axis=1)))


def _named(pool: Pool, term: str) -> Bools:
    found = _RANGE.fullmatch(term) or _CHAIN.fullmatch(term)
    if found is None:
        raise BadSelection(f"{term!r} is not a chain or a range of residues. {_FORMS}")
    residues = pool.residues
    inside = np.ones(len(residues), bool)
    if found["chain"]:
        inside &= residues.chains == found["chain"]
    if found.re is _RANGE:
        first, last = int(found["first"]), int(found["last"] or found["first"])
        inside &= (residues.numbers >= first) & (residues.numbers <= last)
    if not inside.any():
        raise BadSelection(
            f"{pool.name} has no residues {term}; it has {_extent(residues)}. {_FORMS}"
        )
    return inside


def _extent(residues: Residues) -> str:
    ranges = []
    for span in residues.chain_spans():
        chain, numbers = residues.chains[span.start], residues.numbers[span]
        ranges.append(f"{chain}:{numbers.min()}-{numbers.max()}".removeprefix(":"))
    return ",".join(ranges)


def _without_tails(pool: Pool, threshold: float) -> Bools:
    """Each chain from its first confident run to its last, by the mean over the models."""
    if "plddt" not in pool.residue_columns:
        raise BadSelection(f"The models of {pool.name} carry no pLDDT. Select by range instead.")
    plddt = pool.residue_columns["plddt"].values
    is_confident = np.nansum(plddt - threshold, axis=0) > 0
    kept = np.zeros(len(pool.residues), bool)
    for span in pool.residues.chain_spans():
        run = min(_CONFIDENT_RUN, span.stop - span.start)
        starts = np.flatnonzero(sliding_window_view(is_confident[span], run).all(axis=1))
        if len(starts):
            kept[span][starts[0] : starts[-1] + run] = True
    return kept
