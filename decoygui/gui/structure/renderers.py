"""Choosing how to draw. OpenGL takes half a second to import, so that happens on a thread."""

import os
import threading
from collections.abc import Callable
from functools import cache

from decoygui.gui.structure.facets import FacetRenderer
from decoygui.gui.structure.scene import Renderer

_imported = threading.Event()


def renderer_is_ready() -> bool:
    """Each call takes one short step towards `best_renderer`, so the window never stalls."""
    if best_renderer.cache_info().currsize:
        return True
    if _imported.is_set():
        best_renderer()
    else:
        _start_importing()
    return False


@cache
def best_renderer() -> Renderer:
    """OpenGL where it works, unless DECOYGUI_NO_OPENGL is set to get past a faulty driver."""
    create = _import_opengl()
    return (create and create()) or FacetRenderer()


@cache
def _start_importing() -> None:
    threading.Thread(target=_import_opengl, name="decoygui OpenGL import").start()


def _import_opengl() -> Callable[[], Renderer | None] | None:
    try:
        if os.environ.get("DECOYGUI_NO_OPENGL"):
            return None
        from decoygui.gui.structure.opengl import opengl_renderer
    except (ImportError, AttributeError, OSError):  # how PyOpenGL reports a missing library
        return None
    finally:
        _imported.set()
    return opengl_renderer
