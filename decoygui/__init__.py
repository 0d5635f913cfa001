"""Explore and rank protein structure decoys.

The public names are listed in ``__init__.pyi``. Each is imported on first use, so importing the
package costs almost nothing.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
