"""Adding models to a pool that is already open or saved."""

from dataclasses import replace

import numpy as np

from decoygui.io.loading import Loaded, extend_pool
from decoygui.io.project.project import MARKS, Project, as_project
from decoygui.jobs.job import Job, Notice
from decoygui.pool import Pool
from decoygui.workflows.compare import compare
from decoygui.workflows.load import Paths, listed, only_pool, with_results


class NothingNew(Notice):
    pass


def add_models(pool: Pool | Loaded, paths: Paths, job: Job | None = None) -> Project:
    """The pool with the models that it does not have yet, and then a pool for each other target.

    Flags, notes, imported columns and trained models stay. What was computed over the pool goes.
    """
    project, job = as_project(pool), job or Job()
    old = only_pool(project)
    old_inputs, _ = project.inputs_of(old)
    loaded = extended(old_inputs, paths, job)
    (inputs, *others), new = loaded.pools, old
    if inputs is not old_inputs:
        new = _with_marks(with_results(inputs, old.selection, old, old_inputs, job), old)
    return replace(
        project,
        pools=[new, *others],
        inputs={each.name: each for each in (inputs, *others)},
        skipped=[*project.skipped, *loaded.skipped],
        natives={**project.natives, **loaded.natives},
    )


def extended(inputs: Pool, paths: Paths, job: Job) -> Loaded:
    """Its first pool is `inputs` with the new models, labelled too, or else `inputs` itself."""
    loaded = extend_pool(inputs, listed(paths), job)
    pool, *others = loaded.pools
    if pool is inputs:
        job.publish(NothingNew(f"No new model has the sequence of {inputs.name}."))
    elif pool.native is not None:
        pool = compare(pool, job=job)
    return replace(loaded, pools=[pool, *others])


def _with_marks(pool: Pool, old: Pool) -> Pool:
    """The old models come first."""
    blank = np.full(len(pool) - len(old), "", object)
    marks = (old.columns[name] for name in MARKS if name in old.columns)
    return pool.with_columns(*(replace(c, values=np.append(c.values, blank)) for c in marks))
