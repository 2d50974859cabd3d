"""Memory that is the same after calls with different secrets holds none of them, in any form."""

import numpy as np

_SHOWN = 8


def differences(one, other):
    """The first addresses at which two memories differ. Each maps the start of a region to its bytes."""
    assert one.keys() == other.keys()
    found = []
    for start in one:
        if one[start] != other[start]:
            offsets = np.flatnonzero(np.frombuffer(one[start], np.uint8) != np.frombuffer(other[start], np.uint8))
            found += [hex(start + int(offset)) for offset in offsets[:_SHOWN]]
    return found
