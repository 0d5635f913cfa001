"""Opening inputs and projects as pools, with their score tables, native and residue selection."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from decoygui.columns import Role
from decoygui.io.loading import Loaded, read_pools
from decoygui.io.names import numbered
from decoygui.io.project.opening import is_project
from decoygui.io.project.project import MARKS, Project, with_models_of
from decoygui.jobs.job import Job, Notice
from decoygui.jobs.passing import passing_over
from decoygui.pool import Pool
from decoygui.problems import Problem

AnyPath = str | os.PathLike[str]
Paths = AnyPath | Sequence[AnyPath]

_TOLD = 10


class NoModels(Problem):
    pass


class SeveralPools(Problem):
    pass


class PoolsWithoutSelection(Notice):
    pass


def load_all(
    paths: Paths,
    native: AnyPath | None = None,
    scores: Paths = (),
    residues: str | None = None,
    job: Job | None = None,
    added: Paths = (),
) -> Project:
    """One pool for each target among the inputs, and the files that were skipped.

    `native`, a file or a model's name, labels the pools that it matches, `scores` are tables to
    join by model name, and `residues` is a selection such as ``10-80`` or ``plddt>70``. A project's
    pools come with their results, unless `residues` differ from those that they were computed on,
    or models are `added` to its one pool.
    """
    job = job or Job()
    project = _read(listed(paths), job)
    if listed(added):
        from decoygui.workflows.adding import add_models

        project = add_models(project, added, job)
    if not project.pools or (native is None and residues is None and not listed(scores)):
        return project
    inputs = [project.inputs[pool.name] for pool in project.pools]
    for table in listed(scores):
        from decoygui.io.scores.tables import join_table

        inputs = join_table(inputs, table, job)
    if native is not None:
        from decoygui.workflows.natives import set_natives

        inputs = set_natives(inputs, native, job)
    olds, pools = {pool.name: pool for pool in project.pools}, []
    selections = {each.name: olds[each.name].selection for each in inputs}
    if residues is not None:
        selections |= dict.fromkeys(_pools_with(residues, inputs, job), residues)
    for place, new in enumerate(inputs):
        name = new.name
        if not selections[name]:
            inputs[place] = new = _labelled(new, job)
        pools.append(with_results(new, selections[name], olds[name], project.inputs[name], job))
    offered = project.natives
    natives = {p.name: offered[p.name] for p in pools if p.name in offered and p.native is None}
    inputs_by_name = {pool.name: pool for pool in inputs}
    return replace(project, pools=pools, natives=natives, inputs=inputs_by_name)


def with_results(inputs: Pool, selection: str, old: Pool, old_inputs: Pool, job: Job) -> Pool:
    """`inputs` narrowed to the selection, with what was made of `old_inputs` if that still holds.

    Trained models stay in any case, and flags and notes do unless models were added.
    """
    pool = replace(inputs, makers=old.makers)
    if selection and selection != pool.selection:
        from decoygui.workflows.select import select_residues

        pool = select_residues(pool, selection, job)
    pool = _labelled(pool, job)
    if len(pool) > len(old):
        return pool
    if len(pool) < len(old):
        old = with_models_of(old, pool)
    pool = pool.with_columns(*(old.columns[name] for name in MARKS if name in old.columns))
    if pool.selection != old.selection or len(pool.residues) != len(old.residues):
        return pool
    results = [each for name, each in old.columns.items() if name not in old_inputs.columns]
    given = old_inputs.residue_columns
    results += [each for name, each in old.residue_columns.items() if name not in given]
    results = [each for each in results if each.role != Role.LABEL]  # of an earlier native, perhaps
    return replace(pool.with_columns(*results), embeddings=old.embeddings)


def _pools_with(selection: str, pools: list[Pool], job: Job) -> list[str]:
    """The names of those that have the selected residues. An empty selection is all residues."""
    from decoygui.workflows.select import BadSelection, selected

    def check(pool: Pool, job: Job) -> object:
        return selection and selected(pool, selection)

    fitting, misfits = passing_over(BadSelection, check, pools, "Selecting residues", job)
    if misfits:
        text = f"The selection is not applied to {len(misfits):,} of the pools. {misfits[0]}"
        job.publish(PoolsWithoutSelection(text))
    return [pool.name for pool in fitting]


def _labelled(pool: Pool, job: Job) -> Pool:
    """Labels wait until the residues are settled, so that they are computed only once."""
    if pool.native is None or "lddt" in pool.residue_columns:
        return pool
    from decoygui.workflows.compare import compare

    return compare(pool, job=job)


def load(
    paths: Paths,
    native: AnyPath | None = None,
    scores: Paths = (),
    residues: str | None = None,
    job: Job | None = None,
) -> Pool:
    """The pool of inputs that hold one target. `load_all` also lists what was skipped."""
    loaded = load_all(paths, native, scores, residues, job := job or Job())
    pool = only_pool(loaded)
    tell_of(loaded, job)
    return pool


def tell_of(loaded: Loaded, job: Job) -> None:
    """Publish the first of the skipped files, and of the natives that were taken for decoys."""
    for each in loaded.skipped[:_TOLD]:
        job.publish(Notice(f"Skipped {each.source}: {each.reason}"))
    if (more := len(loaded.skipped) - _TOLD) > 0:
        job.publish(Notice(f"Skipped {more:,} more; decoygui inspect lists them all."))
    for model in list(loaded.natives.values())[:_TOLD]:
        text = f"{model} looks like a native. It is a decoy until you name it as one (--native)."
        job.publish(Notice(text))


def some_pools(loaded: Loaded) -> list[Pool]:
    if not loaded.pools:
        reasons = "".join(f"\n{each.source}: {each.reason}" for each in loaded.skipped[:5])
        raise NoModels(f"The input holds no protein model that can be read.{reasons}")
    return loaded.pools


def only_pool(loaded: Loaded) -> Pool:
    pools = some_pools(loaded)
    if len(pools) > 1:
        names = ", ".join(f"{pool.name} ({len(pool):,})" for pool in pools[:5])
        raise SeveralPools(
            f"The input holds models of {len(pools):,} sequences, among them {names}. "
            "Give the models of one target, or from Python use load_all."
        )
    return pools[0]


def _read(paths: list[Path], job: Job) -> Project:
    """Several inputs go on as the first project among them."""
    parts = []
    for path in dict.fromkeys(filter(is_project, paths)):
        from decoygui.workflows.projects import open_project

        parts.append(open_project(path, job))
    if (files := [path for path in paths if not is_project(path)]) or not parts:
        loaded = read_pools(files, job)
        parts.append(Project(**vars(loaded), inputs={pool.name: pool for pool in loaded.pools}))
    if len(parts) == 1:
        return parts[0]
    pairs = [(part, pool) for part in parts for pool in part.pools]
    named = dict(zip(numbered([pool.name for _, pool in pairs]), pairs, strict=True))
    return replace(
        parts[0],
        pools=[replace(pool, name=name) for name, (_, pool) in named.items()],
        skipped=[each for part in parts for each in part.skipped],
        natives={k: of.natives[p.name] for k, (of, p) in named.items() if p.name in of.natives},
        inputs={k: replace(of.inputs[p.name], name=k) for k, (of, p) in named.items()},
    )


def listed(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
