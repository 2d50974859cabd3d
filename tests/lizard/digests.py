"""The model's answers to fixed questions, for a checkout without the published vectors. Run this to record them."""

import json
from hashlib import sha256
from pathlib import Path

from kemsoc.spec.lizard import LIZARD_SCHEMES
from tests.lizard.vectors import ALL, answers, model

RECORD = Path(__file__).with_suffix(".json")
_SEED = sha256(b"lizard").hexdigest()


def digest(kem, id):
    question = {"keygen_seed": _SEED, "encaps_coins": (2 * _SEED)[: 2 * LIZARD_SCHEMES[id].ss_bytes], "bad_bit": 0}
    return sha256(json.dumps(answers(kem, id, question)).encode()).hexdigest()


def recorded(id):
    return json.loads(RECORD.read_text())[id]


if __name__ == "__main__":
    RECORD.write_text(json.dumps({id: digest(model(id), id) for id in ALL}, indent=2) + "\n")
