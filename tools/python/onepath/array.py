"""The operators `array.*`, as functions."""

from onepath._families import Family

_family = Family("array", globals())
__getattr__ = _family.__getattr__
__dir__ = _family.__dir__
