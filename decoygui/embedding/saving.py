"""A trained autoencoder in a file."""

import os
from dataclasses import asdict
from math import prod

import numpy as np

from decoygui.embedding.autoencoder import Autoencoder
from decoygui.embedding.examples import Features
from decoygui.embedding.history import Epoch
from decoygui.embedding.layout import Layout
from decoygui.embedding.lesson import Learned
from decoygui.embedding.pca import PCA
from decoygui.embedding.preparation import Frame
from decoygui.io.saved import BadSavedFile, Saved, read_saved, write_saved
from decoygui.residues import Residues
from decoygui.settings import BadSetting

KIND = "embedding"


def save_model(model: Autoencoder, path: str | os.PathLike[str]) -> None:
    write_saved(saved_of(model), path)


def open_model(path: str | os.PathLike[str]) -> Autoencoder:
    saved = read_saved(path, KIND)
    try:
        return model_of(saved)
    except (BadSetting, KeyError, TypeError, ValueError) as error:
        raise BadSavedFile(f"{path} is damaged. Train the model again.") from error


def saved_of(model: Autoencoder) -> Saved:
    frame, learned, pca = model.frame, model.learned_, model.pca_
    facts = {
        "settings": model.get_params(),
        "layout": asdict(learned.layout),
        "scale": learned.features.scale,
        "sequence": frame.residues.sequence,
        "chains": frame.residues.chains.tolist(),
        "insertions": frame.residues.insertions.tolist(),
        "history": [asdict(epoch) for epoch in model.history_],
    }
    arrays = {
        "numbers": frame.residues.numbers,
        "reference": frame.reference,
        "anchors": frame.anchors,
        "pca_mean": pca.mean_,
        "pca_components": pca.components_,
        "pca_variances": pca.variances_,
        "mean": learned.features.mean,
        "axes": learned.features.axes,
        "weights": learned.weights,
        "landmarks": learned.landmarks,
    }
    return Saved(KIND, facts, {name: each for name, each in arrays.items() if each is not None})


def model_of(saved: Saved) -> Autoencoder:
    facts, arrays = saved.facts, saved.arrays
    model = Autoencoder().set_params(**facts["settings"])
    model.check()
    chains, insertions = np.array(facts["chains"], object), np.array(facts["insertions"], object)
    residues = Residues(facts["sequence"], chains, arrays["numbers"], insertions)
    layout = Layout(**{**facts["layout"], "sizes": tuple(facts["layout"]["sizes"])})
    # Reshaping refuses arrays that do not fit the protein or the network.
    reference = arrays["reference"].reshape(len(residues), 3)
    weights = arrays["weights"].reshape(sum(map(prod, layout.shapes().values())))

    model.pca_ = pca = PCA(model.latent, model.seed)
    model.frame_ = pca.frame_ = Frame(residues, reference, arrays["anchors"])
    pca.mean_, pca.variances_ = arrays["pca_mean"], arrays["pca_variances"]
    pca.components_ = arrays["pca_components"].reshape(model.latent, reference.size)
    features = Features(arrays["mean"], facts["scale"], arrays.get("axes"))
    model.learned_ = Learned(layout, features, weights, arrays.get("landmarks"))
    model.history_ = [Epoch(**epoch) for epoch in facts["history"]]
    return model
