"""Text that each of our output formats would take for its own syntax."""

import pytest

HOSTILE = [
    "</script><script>alert(1)</script><!--",
    "\"><img src=x onerror=alert(1)> ' &amp; ]]> {0} {{ 7*7 }}",
    "a | b \\| c \\\\| `d` ``` **e** _f_ ~~g~~ [h](i) ![j](k) $l$ </details></code>",
    "50% %0A %25\n::error file=x,line=1::forged\r\n::stop-commands::token ##[error]old",
    "\x00\x01\x1b[31m\x7f\x85\u2028\u202e\ud800\ufffe end",
    "# heading\n\n- item\n```\n1. one\n===",
    "1. @name #12 :smile: www.example.test https://example.test \\",
]

each_hostile_text = pytest.mark.parametrize("text", HOSTILE, ids=range(len(HOSTILE)))
