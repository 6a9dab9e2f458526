"""The usual run takes a sample of a long list of cases, and `-m thorough` takes the rest."""

import pytest


def thorough(*values, unless=False, id=None):
    return pytest.param(*values, marks=() if unless else pytest.mark.thorough, id=id)
