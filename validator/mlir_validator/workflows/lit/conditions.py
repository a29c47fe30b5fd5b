"""The boolean expressions of REQUIRES, UNSUPPORTED, XFAIL and %if."""

import re
from collections import deque
from collections.abc import Collection

from mlir_validator.workflows.lit.skips import Skip, Why

_NAME = r"(?:[-+=.\w]|\{\{.+?\}\})+"
_TOKEN = re.compile(rf"&&|\|\||{_NAME}|\S")
_DEEPEST = 64


def holds(expression: str, features: Collection[str]) -> bool:
    tokens = deque(_TOKEN.findall(expression))
    malformed = Skip(Why.UNREADABLE, f"'{expression.strip()}' is not a condition")

    def took(token: str) -> bool:
        return bool(tokens and tokens[0] == token and tokens.popleft())

    def either(depth: int) -> bool:
        value = both(depth)
        while took("||"):
            value |= both(depth)
        return value

    def both(depth: int) -> bool:
        value = single(depth)
        while took("&&"):
            value &= single(depth)
        return value

    def single(depth: int) -> bool:
        if depth > _DEEPEST or not tokens:
            raise malformed
        if took("!"):
            return not single(depth + 1)
        if took("("):
            value = either(depth + 1)
            if not took(")"):
                raise malformed
            return value
        if not re.fullmatch(_NAME, tokens[0]):
            raise malformed
        return _is_present(tokens.popleft(), features)

    try:
        value = either(0)
    except (re.error, OverflowError):
        raise malformed from None
    if tokens:
        raise malformed
    return value


def _is_present(name: str, features: Collection[str]) -> bool:
    parts = re.split(r"\{\{(.+?)\}\}", name)
    pattern = "".join(f"(?:{part})" if at % 2 else re.escape(part) for at, part in enumerate(parts))
    return any(re.fullmatch(pattern, feature) for feature in ("true", *features))
