"""What the accelerator is doing in each cycle, for profiles and LEDs. It never depends on a secret."""

from amaranth.lib import data

from kemsoc.spec.isa import ArithmeticOp, HashOp, TransferOp

UNITS = ("queueing", "dma", "hashing", "sampling", "arithmetic", "coding", "wiping")

# An engine is `busy` while it has a command, also one that waits. `count` changes with each new one.
ACTIVITY = data.StructLayout(
    {
        **dict.fromkeys(UNITS, 1),
        **{
            f"{engine}_engine": data.StructLayout({"op": op, "busy": 1, "count": 1})
            for engine, op in (("hash", HashOp), ("arithmetic", ArithmeticOp), ("transfer", TransferOp))
        },
    }
)
