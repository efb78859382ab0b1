"""Each concept's URI: the one that its source gave it, or else a new one under the user's base URI."""

import re
from urllib.parse import quote

from pyoxigraph import NamedNode

from kindof.engine.errors import KindofError
from kindof.engine.reading.vocabularies import uris
from kindof.engine.reading.vocabularies.graph import Node

_URI = re.compile(r"[a-z][a-z0-9+.-]*://[^\s/]\S*|(?:urn|tag|ark|doi|info):\S+", re.IGNORECASE)


def checked_base_uri(base_uri: str) -> str:
    """The base URI as it is used, ending in a separator. Empty stands for the default."""
    base = base_uri.strip()
    if not base:
        return ""
    if not base.endswith(("/", "#", ":", "_", "-", "=")):
        base += "/" if "://" in base else ":"
    if not (_is_uri(base) and _is_uri(base + "name")):
        raise KindofError(
            f'"{base_uri}" cannot be a base URI. '
            "Give a whole address without spaces, such as https://example.org/terms/."
        )
    return base


def _is_uri(text: str) -> bool:
    try:
        NamedNode(text)
    except ValueError:
        return False
    return bool(_URI.fullmatch(text))


class Names:
    def __init__(self, title: str, base_uri: str, known: dict[str, Node], taken: set[Node]) -> None:
        """`known` has the source's nodes by id, and `taken` all that it uses, for concepts or not."""
        own_scheme = uris.OWN_SCHEME + quote(title, safe="")
        self._users_base = checked_base_uri(base_uri)
        self.base = self._users_base or own_scheme + ":"
        self.scheme = NamedNode(self._users_base or own_scheme)
        self._nodes = dict(known)
        self._taken = {*taken, *known.values(), self.scheme}

    def node(self, concept_id: str, label: str = "") -> Node:
        if concept_id not in self._nodes:
            # A term that happens to be an address is still only a term.
            is_own_uri = _is_uri(concept_id) and concept_id.lower() != label.lower()
            node = NamedNode(concept_id) if is_own_uri else self._new(concept_id)
            self._nodes[concept_id] = node
            self._taken.add(node)
        return self._nodes[concept_id]

    def _new(self, concept_id: str) -> NamedNode:
        name = concept_id.replace(" ", "_") if self._users_base else concept_id
        uri = self.base + quote(name, safe="")
        node = NamedNode(uri)
        number = 1
        while node in self._taken:
            number += 1
            node = NamedNode(f"{uri}_{number}")
        return node
