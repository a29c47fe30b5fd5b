"""What a suite's lit.cfg files say of a folder, as far as that shows without running them."""

import os
from collections.abc import Collection
from copy import deepcopy
from pathlib import Path
from types import SimpleNamespace

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.workflows.lit.evaluation import evaluate
from mlir_validator.workflows.lit.substitutions import Substitutions

_ROOT = ("lit.cfg.py", "lit.cfg")
_LOCAL = ("lit.local.cfg.py", "lit.local.cfg")


@dataclass(frozen=True, kw_only=True)
class Configuration:
    root: Path | None
    """The folder of the suite's lit.cfg."""
    suffixes: tuple[str, ...]
    excludes: frozenset[str]
    features: frozenset[str]
    unsupported: bool
    substitutions: Substitutions


class Configurations:
    """`features` are those that the user gave."""

    def __init__(self, features: Collection[str] = ()) -> None:
        self._features = features
        self._known: dict[Path, tuple[Path | None, SimpleNamespace]] = {}

    def of(self, folder: str | Path) -> Configuration:
        root, config = self._load(Path(os.path.abspath(folder)))
        pairs = (pair for pair in _items(config.substitutions) if isinstance(pair, tuple | list))
        rounds = config.recursiveExpansionLimit
        return Configuration(
            root=root,
            suffixes=tuple(_strings(config.suffixes)) or (".mlir",),
            excludes=frozenset(config.excludes),
            features=frozenset([*_strings(config.available_features), *self._features]),
            unsupported=bool(config.unsupported),
            substitutions=Substitutions(
                tuple((a, b) for a, b in filter(_is_substitution, pairs)),
                rounds if isinstance(rounds, int) else None,
            ),
        )

    def _load(self, folder: Path) -> tuple[Path | None, SimpleNamespace]:
        if folder not in self._known:
            own = _first(folder, _ROOT)
            if own or folder == folder.parent:
                root, config = own and folder, self._defaults(has_root=bool(own))
            else:
                root, config = self._load(folder.parent)
            for path in filter(None, (own, _first(folder, _LOCAL))):
                config = deepcopy(config)
                evaluate(path, config)
                config.excludes = set(_strings(config.excludes))  # As lit does after each file.
            self._known[folder] = root, config
        return self._known[folder]

    def _defaults(self, has_root: bool) -> SimpleNamespace:
        return SimpleNamespace(
            suffixes=set(),
            excludes=set() if has_root else {"Inputs"},
            available_features=set(self._features),
            unsupported=False,
            substitutions=[],
            recursiveExpansionLimit=None,
        )


def _first(folder: Path, names: tuple[str, ...]) -> Path | None:
    return next((folder / name for name in names if os.path.isfile(folder / name)), None)


def _items(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple | set) else []


def _strings(value: object) -> list[str]:
    return [each for each in _items(value) if isinstance(each, str)]


def _is_substitution(pair: tuple[object, ...] | list[object]) -> bool:
    return len(pair) == len(_strings(pair)) == 2 and bool(pair[0])
