"""Draws a pair and has the oracle answer it. Each pair is aimed at one feature."""

from dataclasses import dataclass, replace
from random import Random

from . import syntax as s
from .edits import edited
from .features import Feature
from .oracle import Oracle
from .scope import is_enumerable
from .search import TooLarge
from .sources import THEMES, Drawer

_THEMES_OF = {
    Feature.ORDER: ("reductions", "open results"),
    Feature.TREES: ("reductions",),
    Feature.INSERTIONS: ("open results",),
    Feature.ONE_CHOICE: ("open results",),
    Feature.RACES: ("loops",),
    Feature.POISON: tuple(THEMES),
    Feature.FLAGS: ("reductions",),
    Feature.CALL_MEMORY: ("calls", "attributes"),
    Feature.KEEPING: ("escapes",),
    Feature.HALTING: ("halting",),
    Feature.ATTRIBUTES: ("attributes", "halting"),
    Feature.PUBLIC_GLOBALS: ("overlap", "calls", "globals"),
    Feature.PRIVATE_GLOBALS: ("state", "state", "globals"),
    Feature.ACCESSORS: ("globals",),
    Feature.OVERLAP: ("overlap", "loops", "calls"),
    Feature.NOALIAS: ("overlap", "loops", "attributes"),
    Feature.NO_MAY_ALIAS: ("overlap", "loops", "attributes"),
    Feature.CONSTANT_MEMORY: ("overlap", "calls"),
    Feature.IDENTITY: ("returns",),
    Feature.TRIP_COUNTS: ("loops", "reductions"),
}
_ATTEMPTS = 12
"""How many pairs are tried in search of one that the feature decides."""
_STEPS = 8_000


@dataclass(frozen=True)
class Answered:
    pair: s.Pair
    refines: bool
    deciding: frozenset[Feature]
    too_large: int
    """How many pairs were passed over on the way, because the oracle ran out of steps."""


def _pair(random: Random, aim: Feature) -> s.Pair:
    while True:
        draw = Drawer(random, THEMES[random.choice(_THEMES_OF[aim])])
        source = draw.program()
        target = edited(source, draw)
        if draw.chance(0.25):
            target = edited(target, draw)
        if draw.chance(0.3):
            source, target = target, source
        pair = s.Pair(source, target, draw.width, draw.size)
        if source != target and is_enumerable(pair):
            return _with_promises(pair, draw, aim)


def _with_promises(pair: s.Pair, draw: Drawer, aim: Feature) -> s.Pair:
    arguments = sorted(s.names_in(pair) & set(s.ARGUMENTS))
    if arguments and (aim is Feature.NOALIAS or draw.chance(0.04)):
        marked = (draw.random.choice(arguments),)
        ours, theirs = draw.random.choices(
            [(marked, marked), (marked, ()), ((), marked)], [16, 3, 1]
        )[0]
        source, target = replace(pair.source, noalias=ours), replace(pair.target, noalias=theirs)
        return replace(pair, source=source, target=target)
    return replace(pair, may_alias=not (aim is Feature.NO_MAY_ALIAS or draw.chance(0.08)))


def _decides(feature: Feature, oracle: Oracle, answer: bool) -> bool:
    if feature not in oracle.rules.consulted:
        return False
    try:
        return Oracle(oracle.pair, feature, _STEPS).refines() != answer
    except TooLarge:
        return False


def answered_pair(seed: int, number: int) -> Answered:
    """It depends on the two numbers alone, so that any pair of a run can be drawn again."""
    random, aim = Random(f"{seed} {number}"), list(Feature)[number % len(Feature)]
    attempts = too_large = 0
    while True:
        oracle = Oracle(_pair(random, aim), steps=_STEPS)
        try:
            answer = oracle.refines()
        except TooLarge:
            too_large += 1
            continue
        attempts += 1
        if attempts == _ATTEMPTS or _decides(aim, oracle, answer):
            deciding = frozenset(each for each in Feature if _decides(each, oracle, answer))
            return Answered(oracle.pair, answer, deciding, too_large)
