"""Any trained embedder as JSON and plain arrays."""

from decoygui.embedding import saving
from decoygui.embedding.autoencoder import Autoencoder
from decoygui.embedding.embedder import Embedder
from decoygui.embedding.isomap import Isomap
from decoygui.embedding.landmarks import LandmarkMap
from decoygui.embedding.pca import PCA
from decoygui.embedding.preparation import Frame
from decoygui.embedding.tsne import TSNE
from decoygui.io.project.pools import residue_facts, residues_from
from decoygui.io.saved import Saved

_SOURCE = "source/"
_LEARNED: dict[str, tuple[type[Embedder], tuple[str, ...]]] = {
    "pca": (PCA, ("mean_", "components_", "variances_")),
    "isomap": (Isomap, ("landmarks_", "paths_", "mean_squares_", "projection_")),
    "tsne": (TSNE, ("landmarks_", "places_")),
}


def saved_map(model: Embedder) -> Saved:
    if isinstance(model, Autoencoder):
        return saving.saved_of(model)
    kind = next(name for name, (maker, _) in _LEARNED.items() if isinstance(model, maker))
    arrays = {name: getattr(model, name) for name in _LEARNED[kind][1]}
    facts = {"settings": model.get_params()}
    if isinstance(model, LandmarkMap):
        source = saved_map(model.source_)
        facts["source"] = {"kind": source.kind, "facts": source.facts}
        arrays |= {_SOURCE + name: each for name, each in source.arrays.items()}
    else:
        facts["residues"] = residue_facts(model.frame.residues)
        arrays |= {"reference": model.frame.reference, "anchors": model.frame.anchors}
    return Saved(kind, facts, arrays)


def map_of(saved: Saved) -> Embedder:
    if saved.kind == saving.KIND:
        return saving.model_of(saved)
    (maker, learned), facts, arrays = _LEARNED[saved.kind], saved.facts, saved.arrays
    model = maker().set_params(**facts["settings"])
    vars(model).update({name: arrays[name] for name in learned})
    if isinstance(model, LandmarkMap):
        own = {k.removeprefix(_SOURCE): each for k, each in arrays.items() if k.startswith(_SOURCE)}
        model.source_ = map_of(Saved(**facts["source"], arrays=own))
        model.frame_ = model.source_.frame
    else:
        residues = residues_from(facts["residues"])
        reference = arrays["reference"].reshape(len(residues), 3)
        model.frame_ = Frame(residues, reference, arrays["anchors"].reshape(len(residues)))
    return model
