"""The jobs that open pools, and that change what a pool is made of."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from decoygui.arrays import Floats
from decoygui.gui import analysis
from decoygui.gui.open_pool import OpenPool, is_design_run
from decoygui.gui.workbench import Workbench
from decoygui.io.project.opening import is_project
from decoygui.jobs.job import Job
from decoygui.pool import Pool

if TYPE_CHECKING:
    from decoygui.io.loading import Loaded

_MOST_RECENT = 6


def recent_inputs(bench: Workbench) -> list[list[Path]]:
    """What was opened together, the latest first."""
    lines: list[str] = bench.preferences.value("recent", [], list)  # type: ignore[assignment]
    return [[Path(name) for name in line.split("\n")] for line in lines]


def remember(bench: Workbench, paths: Sequence[Path]) -> None:
    kept = [paths, *(each for each in recent_inputs(bench) if each != paths)][:_MOST_RECENT]
    bench.preferences.setValue("recent", ["\n".join(map(str, each)) for each in kept])


def short_name(paths: Sequence[Path]) -> str:
    """With its folder, since many inputs are called ``models``."""
    more = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
    return f"{Path(paths[0].parent.name, paths[0].name)}{more}"


def is_table(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".sc")


def open_paths(bench: Workbench, paths: Sequence[Path]) -> None:
    paths = [path.absolute() for path in paths]
    if any(map(is_project, paths)):
        bench.project_wanted.emit(paths)
        return

    def work(job: Job) -> "Loaded":
        from decoygui.workflows.load import load_all, some_pools

        loaded = load_all(paths, job=job)
        some_pools(loaded)
        return loaded

    def done(loaded: "Loaded") -> None:
        remember(bench, paths)
        _show(bench, _opened(loaded, paths), loaded)

    title, command = f"Opening {short_name(paths)}", ["inspect", *paths]
    bench.jobs.submit(title, work, done, topic="open", command=command, replaces=False)


def open_example(bench: Workbench) -> None:
    def work(job: Job) -> tuple["Loaded", Path, Path]:
        from decoygui.workflows.example import EXAMPLE_NATIVE, example_path
        from decoygui.workflows.load import load_all

        folder = example_path(job)
        return load_all(folder, EXAMPLE_NATIVE, job=job), folder, EXAMPLE_NATIVE

    def done(answer: tuple["Loaded", Path, Path]) -> None:
        loaded, folder, native = answer
        (entry,) = _opened(loaded, [folder])
        entry.native_file = native
        _show(bench, [entry], loaded)

    title = "Opening the example"
    bench.jobs.submit(title, work, done, topic="open", command=["--demo"], replaces=False)


def add_files(bench: Workbench, entry: OpenPool, paths: Sequence[Path]) -> None:
    def work(job: Job) -> tuple["Loaded", Pool, Pool]:
        from decoygui.workflows.adding import extended

        loaded = extended(entry.inputs, paths, job)
        inputs = loaded.pools[0]
        return loaded, inputs, _with_results(entry, inputs, entry.pool.selection, job)

    def done(answer: tuple["Loaded", Pool, Pool]) -> None:
        loaded, inputs, pool = answer
        entry.paths += [path for path in paths if path not in entry.paths]
        entry.offered_native = loaded.natives.get(pool.name, entry.offered_native)
        bench.state.skipped += loaded.skipped
        _take(bench, entry, inputs, pool)
        if others := _opened(loaded, paths)[1:]:
            bench.state.add(others, show=False)
            analysis.follow_up(bench, others)

    command = ["inspect", *entry.paths, *paths]
    title = f"Adding models to {entry.pool.name}"
    bench.jobs.submit(title, work, done, entry=entry, topic="add", command=command, replaces=False)


def join_table(bench: Workbench, path: Path) -> None:
    """To every open pool that it names."""
    entries = list(bench.state.pools)

    def work(job: Job) -> list[tuple[OpenPool, Pool, Pool]]:
        from decoygui.io.scores import tables

        joined = tables.join_table([entry.inputs for entry in entries], path, job)
        return [
            (entry, inputs, _with_results(entry, inputs, entry.pool.selection, job))
            for entry, inputs in zip(entries, joined, strict=True)
            if inputs is not entry.inputs
        ]

    def done(changed: list[tuple[OpenPool, Pool, Pool]]) -> None:
        with bench.state.in_one_step():
            for entry, inputs, pool in changed:
                entry.tables.append(path)
                entry.joined_columns += [n for n in inputs.columns if n not in entry.inputs.columns]
                _take(bench, entry, inputs, pool)

    command = ["rank", *entries[0].arguments(), "--scores", path]
    bench.jobs.submit(
        f"Joining {path.name}", work, done, topic="join", command=command, replaces=False
    )


def set_native(bench: Workbench, entry: OpenPool, native: Path | str) -> None:
    """A file, or the name of one of the pool's models."""

    def work(job: Job) -> tuple[Pool, Pool, dict[str, Floats]]:
        from decoygui.workflows.compare import compare

        inputs = compare(entry.inputs, native, job)
        pool = _with_results(entry, inputs, entry.pool.selection, job)
        return inputs, pool, analysis.place_native(entry.embedders, pool, job)

    def done(answer: tuple[Pool, Pool, dict[str, Floats]]) -> None:
        inputs, pool, entry.native_codes = answer
        entry.native_file, entry.offered_native = file, None
        _take(bench, entry, inputs, pool)

    places = [path / native if path.is_dir() else path.parent / native for path in entry.paths[:1]]
    file = native if isinstance(native, Path) else next(filter(Path.is_file, places), None)
    command = ["compare", *entry.arguments(columns=False), "--native", file or native]
    title = f"Comparing {entry.pool.name} with {Path(native).name}"
    bench.jobs.submit(title, work, done, entry=entry, topic="native", command=command)


def select_residues(bench: Workbench, entry: OpenPool, text: str) -> None:
    """No text selects them all."""

    def done(pool: Pool) -> None:
        _take(bench, entry, entry.inputs, pool)

    def work(job: Job) -> Pool:
        return _with_results(entry, entry.inputs, text, job)

    title = f"Selecting {text or 'every residue'} of {entry.pool.name}"
    command = ["rank", *entry.paths, *(["--residues", text] if text else [])]
    bench.jobs.submit(title, work, done, entry=entry, topic="residues", command=command)


def _opened(loaded: "Loaded", paths: Sequence[Path]) -> list[OpenPool]:
    entries = [OpenPool(pool, paths) for pool in loaded.pools]
    for entry in entries:
        entry.offered_native = loaded.natives.get(entry.pool.name)
    return entries


def _show(bench: Workbench, entries: list[OpenPool], loaded: "Loaded") -> None:
    bench.state.skipped += loaded.skipped
    bench.state.all_pools |= is_design_run(entries)
    bench.state.add(entries)
    analysis.follow_up(bench, entries)


def _with_results(entry: OpenPool, inputs: Pool, selection: str, job: Job) -> Pool:
    from decoygui.workflows.load import with_results

    return with_results(inputs, selection, entry.pool, entry.inputs, job)


def _take(bench: Workbench, entry: OpenPool, inputs: Pool, pool: Pool) -> None:
    changed = len(pool) != len(entry.pool) or pool.selection != entry.pool.selection
    entry.inputs = inputs
    entry.native_codes = {k: v for k, v in entry.native_codes.items() if k in pool.embeddings}
    bench.state.replace_pool(entry, pool)
    if changed:
        analysis.follow_up(bench, [entry])
