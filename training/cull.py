"""List the natives and training pools that are over 30% identical to a test target.

python -m training.cull
"""

from pathlib import Path

from Bio.Align import PairwiseAligner, substitution_matrices

from decoygui.io.loading import read_pools, read_structure
from decoygui.jobs.job import Job
from training.data import CULLED, native_files, pool_folders

MOST_IDENTITY = 0.3
DOMAIN_LENGTH = 80  # aligned residues; shorter stretches often pass 30% by chance

ALIGNER = PairwiseAligner(
    mode="local",
    substitution_matrix=substitution_matrices.load("BLOSUM62"),
    open_gap_score=-11,
    extend_gap_score=-1,
)


def identity(first: str, second: str) -> float:
    """Identical residues over the shorter sequence, or over a shared domain if that is more."""
    alignment = next(iter(ALIGNER.align(first, second)), None)
    if alignment is None:
        return 0
    counts = alignment.counts()
    length = min(len(first), len(second), max(counts.aligned, DOMAIN_LENGTH))
    return float(counts.identities / length)


def _sequence(folder: Path) -> str:
    return read_pools([folder / "models.tar.xz"], Job()).pools[0].residues.sequence


def main() -> None:
    targets = {name: _sequence(folder) for name, folder in pool_folders("test").items()}
    sequences = {name: _sequence(folder) for name, folder in pool_folders("train").items()}
    sequences |= {name: read_structure(file)[0].sequence for name, file in native_files().items()}
    lines = ["name\ttest_target\tidentity"]
    for name, sequence in sequences.items():
        most, target = max((identity(sequence, other), each) for each, other in targets.items())
        if most > MOST_IDENTITY:
            lines.append(f"{name}\t{target}\t{most:.2f}")
    CULLED.write_text("\n".join(lines) + "\n")
    print(f"Left out {len(lines) - 1} of {len(sequences)}; see {CULLED}")


if __name__ == "__main__":
    main()
