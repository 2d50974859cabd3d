"""Which schemes fit the Cortex-M0. test_cortex_m.py holds this list to the images' real sizes."""

TOO_LARGE = {"newhope1024cca", "newhope-compact1024"}
FIT_ONLY_SMALL = {"kyber1024", "ml-kem-1024"}


def fits(target, impl, id):
    too_large = TOO_LARGE | (set() if impl == "small" else FIT_ONLY_SMALL)
    return target != "cortex-m0" or (id not in too_large and (impl, id) != ("c", "newhope-compact768"))
