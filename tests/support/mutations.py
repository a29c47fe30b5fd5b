"""Seeded ways to damage each kind of text that we read."""

import re

_FRAGMENTS = ["(", ")", "{", "}", "[", "]", "<", ">", '"', "%", "#", "!", "^", "@", "-", ",", ":",
              "=", "?", "*", "0", "-1", "1e999", "9" * 30, "i0", "i9999999", "f8E5M2", "index",
              "%0#9", "loc(", "// -----", "\\", "\n", "é", "\0", "{-#", "dense<>",
              "0x"]  # fmt: skip


def mutate(content, random):
    """`content` with a few of its tokens dropped, repeated, swapped or replaced."""
    tokens = re.findall(r"[%#!@^]?[\w.]+|\s+|.", content)
    for _ in range(random.choice([1, 1, 1, 2, 4])):
        at = random.randrange(len(tokens))
        match random.randrange(5):
            case 0:
                tokens[at : at + random.randint(1, 6)] = [""]
            case 1:
                tokens[at] = random.choice(_FRAGMENTS)
            case 2:
                tokens[at:at] = tokens[at : at + random.randint(1, 12)]
            case _:
                tokens[at] = random.choice([each for each in tokens if each[:1] == tokens[at][:1]])
    return "".join(tokens)


_SPLINTERS = [
    *"[]{}\"'=,.#\n\r\\*/:-\0\ufeff",
    *["[[cross]]", "[[pair]]", "[entries]", "true", "null", "1e999", "NaN", "9" * 5000, '""', "[]"],
    *["{}", "[" * 2000, "\\u0000", "\\ud800", "x" * 300, "**", "-1", '"counterexample"', '"."'],
]


def mangled(text, chance):
    """Whole tokens change, so that the result often parses and reaches the deeper checks."""
    tokens = re.findall(r'"[^"\n]*"|\w+|\s+|.', text)
    for _ in range(chance.randint(1, 3)):
        at, splinter = chance.randrange(len(tokens)), chance.choice(_SPLINTERS)
        inside = tokens[at][:1] + splinter + tokens[at][1:]
        tokens[at] = chance.choice([splinter, inside, chance.choice(tokens), ""])
    return "".join(tokens)


_WORDS = r"""
    mlir-opt xdsl-opt FileCheck not env cat A=b -cse -p -o -- - = -x=1 --load-pass-plugin
    %s %t %S %% %{a} %{ %} %if %else %(line-3) %{s:stem} %/t true ! ( ) {{ }} , * @
    | || && ; & < > >> 2>&1 ' " \ é transform-library-paths=
"""
_PIECES = [
    *_WORDS.split(),
    "\0",
    *(f"\n// {word}" for word in ("RUN:", "RUN: mlir-opt %s", "DEFINE: %{a} =", "XFAIL:", "END.")),
    "\\\n// RUN:",
]


def run_line(chance):
    pieces = chance.choices(_PIECES, k=chance.randrange(8))
    return "// RUN: mlir-opt %s -cse " + "".join(p + chance.choice(["", " ", " "]) for p in pieces)
