"""Golly's scripting functions, with no window: `from cellwright import golly as g`.

Golly's `Help/python.html` defines each function. `python -m cellwright.golly` runs a script that imports `golly`.
"""

from ._cell_lists import *
from ._cells import *
from ._clipboard import *
from ._control import *
from ._dialogs import *
from ._files import *
from ._folders import *
from ._layers import *
from ._selection import *
from ._view import *
