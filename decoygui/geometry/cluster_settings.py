"""What can be chosen about clustering."""

from dataclasses import dataclass

from decoygui.settings import Settings, setting

RMSD = "rmsd"


@dataclass
class ClusterSettings(Settings):
    space: str = setting(RMSD, "Where distances are measured: rmsd, or an embedding such as pca.")
    radius: float | None = setting(
        None,
        "How far a member may be from its cluster's representative, in angstroms of RMSD or the "
        "embedding's units. By default, the radius that separates the clusters best.",
        kind=float,
        minimum=0.0,
    )
