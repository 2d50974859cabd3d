"""What every kind of site is decoded with: its features, and the nets that reach its pins."""

from collections.abc import Callable, Mapping

from . import FlowError
from .circuit import INVERTER, Block, Circuit, Gate, Wire
from .database import Site
from .features import Features
from .routing import Routing

Builder = Callable[[], Gate | Block]


class Decoder:
    """Builds a circuit backwards, so that it holds just what reaches a pad. Each cell is built once, and later."""

    def __init__(self, routing: Routing, features: Features, kinds: Mapping[str, type["SiteDecoder"]]) -> None:
        self.routing, self.features = routing, features
        self._kinds = kinds
        self._sites: dict[Site, SiteDecoder] = {}
        self._wanted: set[str] = set()
        self._waiting: list[tuple[str, Builder]] = []

    def site(self, site: Site) -> "SiteDecoder":
        if site not in self._sites:
            self._sites[site] = self._kinds[site.type](self, site)
        return self._sites[site]

    def want(self, name: str, build: Builder) -> str:
        if name not in self._wanted:
            self._wanted.add(name)
            self._waiting.append((name, build))
        return name

    def finish(self) -> Circuit:
        circuit = Circuit()
        for name, build in self._waiting:  # which grows meanwhile
            cell = build()
            if isinstance(cell, Gate):
                circuit.gates[name] = cell
            else:
                circuit.blocks[name] = cell
        return circuit


class SiteDecoder:
    def __init__(self, decoder: Decoder, site: Site) -> None:
        self.decoder, self.site = decoder, site
        self.features = decoder.features[site.tile.name]
        self._prefix = self.prefix()

    def prefix(self) -> str:
        """What the names of this site's features begin with."""
        return ""

    def output(self, pin: str) -> Wire:
        raise NotImplementedError

    def value(self, feature: str) -> int:
        return self.features.get(self._prefix + feature, 0)

    def require(self, condition: object, fault: str) -> None:
        if not condition:
            raise FlowError(f"{self.site.name} in {self.site.tile.name}: {fault}")

    def input(self, pin: str, inverted: bool = False) -> Wire:
        node = self.decoder.routing.node(self.site.tile, self.site.pins[pin]["wire"])
        if node is None:
            raise FlowError(f"{self.site.name} in {self.site.tile.name}: nothing drives the pin {pin}")
        wire = self.decoder.site(node.site).output(node.pin)._replace(route=(node, self.site, pin))
        if inverted:
            return Wire(self.decoder.want(f"{self.site.name}/{pin}INV", lambda: Gate(INVERTER, {"I": wire})))
        return wire
