"""The simplest Patch."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Replacing:
    payloads: dict
    """By record number. None drops the record."""

    @property
    def dropped(self):
        return np.array(sorted(number for number, each in self.payloads.items() if each is None), np.int64)

    @property
    def fingerprint(self):
        return repr(self.payloads)

    def within(self, numbers):
        return self

    def touches(self, numbers):
        return np.isin(numbers, list(self.payloads))

    def apply(self, number, payload):
        return self.payloads.get(number, payload)
