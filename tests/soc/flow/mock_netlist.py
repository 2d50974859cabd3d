"""Netlists in yosys's JSON format."""


def cell(type, connections=None, **parameters):
    numbers = {name: f"{value:032b}" for name, value in parameters.items()}
    return {
        "type": type,
        "parameters": numbers,
        "attributes": {},
        "connections": connections or {},
        "port_directions": {},
    }


def document(modules):
    """Each module is a list of cells, or of their types. The first is the top."""

    def module(name, cells):
        named = {f"cell{i}": cell(each) if isinstance(each, str) else each for i, each in enumerate(cells)}
        return {"attributes": {"top": "1"} if name == next(iter(modules)) else {}, "ports": {}, "cells": named}

    library = {"LUT6": {"attributes": {"blackbox": "1"}, "cells": {}}}
    return {"modules": library | {name: module(name, cells) for name, cells in modules.items()}}
