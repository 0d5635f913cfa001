"""What the names that other programs give their columns mean."""

import re
from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

import numpy as np

from decoygui.arrays import Floats
from decoygui.columns import Better, Role

# Rankings, clusters and notes are written under these names, over whatever is there.
OWN_NAMES = frozenset(
    {"pool", "rank", "model", "score", "near_native", "consensus", "cluster", "split", "flag"}
    | {"note", "coverage", "duplicate_of", "reconstruction_error", "dl_pro"}
)


@dataclass(frozen=True)
class Meaning:
    role: Role
    better: Better = Better.NEITHER
    unit: str = ""


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_PREDICTED = _words(r"(?<!to.)pred|estim|expected|(^|[\W_])(est|i?p.?(tm|lddt|dockq|rmsd?|gdt))")
_ERROR = _words(r"(?<!te)(?<!fo)(?<!no)rms")  # not in "terms", "forms" or "norms"
_LIKENESS = _words(r"gdt|maxsub|lddt|tm.?(score|align)|^tm$|fnat|dockq|cad.?score|qs.?score")
_MEANINGS = (  # the first that fits holds
    (r"(?<!alter)native|^matched$|^true|truth|^label|capri", Meaning(Role.LABEL)),
    (
        r"^(time|seed|sample|co|ntrials|%accepted|cluster|split|coverage|user_tag|aln_id)$"
        r"|^(filter_stage|predictor)",
        Meaning(Role.DETAIL),
    ),
    (
        r"^(qa(_.*)?|consensus|pcons|proq.*|voromqa.*|resnetqa|qmean.*|dl_pro|(modeller_)?ga341)$"
        r"|ranking_(score|confidence|plddt)$|(confidence|aggregate)_score$|plddt$|(^|_)i?ptm$",
        Meaning(Role.SCORE, Better.HIGHER),
    ),
    (
        r"^(rank|rw(plus)?|goap|d?dfire2?|opus.?(ca|psp)|i_sc|ddg.*|dg_separated|total_score)$"
        r"|^(rosetta_score.*|interface_delta.*|reconstruction_error|has_clash|clashes_.*)$"
        r"|(^|_)(dope|molpdf|energy|i?pae|i?pde|style)$|^pae_",
        Meaning(Role.SCORE, Better.LOWER),
    ),
)
_ROSETTA_TERM = _words(
    r"^(fa_|hbond_|hb_|dslf_|lk_|cen_.*smooth|cbeta|rama|menv|m(pair|cbeta|lipo)$)"
    r"|^(vdw|cenpack|pair|env|rg|hs_pair|ss_pair|rsigma|sheet|omega|p_aa_pp|pro_close|ref)$"
    r"|^(yhh_planarity|hack_elec|cart_bonded)$|(chainbreak|_constraint)$"
)

# The measures that have one name and one scale throughout the product, by their usual spellings.
MEASURES = {
    "gdt_ts": ("gdt", "gdtts", "gdtscore", "gdttsscore"),
    "gdt_ha": ("gdtha", "gdthascore"),
    "tm_score": ("tm", "tmscore"),
    "rmsd": ("rms", "rmsd", "carms", "carmsd", "cαrmsd", "rmsca", "rmsdca", "rmsdtonative"),
    "lddt": ("lddt", "lddtscore", "globallddt", "calddt", "lddtca"),
    "plddt": ("plddt", "meanplddt", "avgplddt", "averageplddt"),
    "ptm": ("ptm",),
    "iptm": ("iptm",),
}
_STANDARD = {spelling: name for name, each in MEASURES.items() for spelling in each}
_UNIT = _words(r"[(\[]\s*(%|å|a|nm|angstroms?|0\s*[-–]\s*(1|100))\s*[)\]]|%")


@lru_cache(1024)  # a design run has thousands of pools with the same fields
def meaning_of(name: str) -> Meaning:
    """A name that only resembles a label counts as one: the harm lies in the other mistake."""
    if not _PREDICTED.search(name):
        if _ERROR.search(name):
            return Meaning(Role.LABEL, Better.LOWER, "Å")
        if _LIKENESS.search(name):
            return Meaning(Role.LABEL, Better.HIGHER)
    for pattern, meaning in _MEANINGS:
        if re.search(pattern, name, re.IGNORECASE):
            return meaning
    if _ROSETTA_TERM.search(name):
        return Meaning(Role.SCORE, Better.LOWER)
    return Meaning(Role.UNKNOWN)


def standard_name(heading: str) -> str:
    """``GDT-TS (%)`` gives ``gdt_ts``. A heading that is no standard measure stays as it is."""
    return _STANDARD.get(re.sub(r"[\W_]", "", _UNIT.sub("", heading).casefold()), heading)


def on_standard_scale(heading: str, values: Floats) -> Floats:
    """RMSD in angstroms, pLDDT on 0-100, the other measures on 0-1; NaN outside those ranges."""
    name = standard_name(heading)
    if name not in MEASURES:
        return values
    if name == "rmsd":
        return np.where(values >= 0, values * (10 if "nm" in heading.lower() else 1), np.nan)
    values = np.where((values >= 0) & (values <= 100), values, np.nan)
    percent = bool((values > 1.001).any())
    if name == "plddt":
        return values if percent else values * 100
    return values / 100 if percent else values


def free_name(name: str, taken: Container[str]) -> str:
    """`name`, or a variant that is neither taken nor one of the product's own."""
    if name.lower() in OWN_NAMES:
        name = f"imported_{name.lower()}"
    variants = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(variant for variant in variants if variant not in taken)
