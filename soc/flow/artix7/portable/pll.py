"""The settings of the PLL's lock detector and loop filter that Vivado writes for each multiplier.

The values are those that openXC7's authors read out of Vivado's bitstreams, for the default bandwidth.
"""

_LOCK_DELAYS = {2: 6, 3: 8, 4: 11, 5: 14, 6: 17, 7: 19, 8: 22, 9: 25, 10: 28, 11: 31}
_LOCK_COUNTS = {
    **{2: 1000, 11: 900, 12: 825, 13: 750, 14: 700, 15: 650, 16: 625, 17: 575, 18: 550, 19: 525, 20: 500},
    **{21: 475, 22: 450, 23: 425, 24: 400, 26: 375, 27: 350, 29: 325, 31: 300, 34: 275, 37: 250},
}
_LOCK_SATURATION, _UNLOCK_COUNT = 1001, 1
_FILTERS = {
    **{2: 0x0DC, 3: 0x17C, 4: 0x1FC, 5: 0x1EC, 6: 0x35C, 7: 0x3AC, 8: 0x3B4, 9: 0x3F4, 10: 0x3DC, 11: 0x3EC},
    **{12: 0x3F4, 13: 0x3CC, 14: 0x394, 15: 0x3D4, 19: 0x1D8, 23: 0x170, 26: 0x304, 34: 0x108, 37: 0x0A0},
    **{40: 0x0D0, 41: 0x0A0, 54: 0x130, 61: 0x090},
}


def tables(multiplier: int) -> dict[str, int]:
    """By the names of their features."""

    def look_up(table: dict[int, int]) -> int:
        """An entry holds from its multiplier up to the next one's."""
        return table[max(first for first in table if first <= multiplier)]

    delay = look_up(_LOCK_DELAYS)
    lock = delay << 35 | delay << 30 | look_up(_LOCK_COUNTS) << 20 | _LOCK_SATURATION << 10 | _UNLOCK_COUNT
    return {"LKTABLE": lock, "TABLE": look_up(_FILTERS)}
