"""Starts decoygui from a checkout or a frozen app."""

import multiprocessing

if __name__ == "__main__":
    multiprocessing.freeze_support()  # in a frozen app, the worker process starts here too

    from decoygui.cli.main import main

    main()
