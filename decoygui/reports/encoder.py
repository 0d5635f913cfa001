"""A trained autoencoder as a .keras file."""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from decoygui.embedding.autoencoder import Autoencoder
from decoygui.embedding.saving import save_model
from decoygui.jobs.job import Job


def write_encoder(model: Autoencoder, path: Path, job: Job) -> None:
    """Keras finds the encoder in it, and `open_model` the whole model.

    Both formats are zips, and each reader passes over the other's members.
    """
    from decoygui.embedding.networks.keras_file import save_encoder

    save_encoder(model.learned_, model.frame, path)
    save_model(model, whole := path.with_suffix(".npz"))
    with ZipFile(path, "a", ZIP_DEFLATED) as both, ZipFile(whole) as ours:
        for name in ours.namelist():
            both.writestr(name, ours.read(name))
