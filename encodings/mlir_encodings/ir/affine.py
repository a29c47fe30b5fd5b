"""Affine expressions as plain trees: nothing here simplifies, so they mean what the text says."""

from __future__ import annotations

from typing import Literal

from mlir_encodings.lazy_dataclasses import dataclass

AffineOperator = Literal["+", "-", "*", "floordiv", "ceildiv", "mod"]


@dataclass(frozen=True, slots=True)
class Dim:
    position: int

    def __str__(self) -> str:
        return f"d{self.position}"


@dataclass(frozen=True, slots=True)
class Symbol:
    position: int

    def __str__(self) -> str:
        return f"s{self.position}"


@dataclass(frozen=True, slots=True)
class AffineBinary:
    operator: AffineOperator
    left: AffineExpr
    right: AffineExpr

    def __str__(self) -> str:
        return f"({self.left} {self.operator} {self.right})"


AffineExpr = int | Dim | Symbol | AffineBinary


def _header(dims: int, symbols: int) -> str:
    names = "(" + ", ".join(str(Dim(position)) for position in range(dims)) + ")"
    if symbols:
        names += "[" + ", ".join(str(Symbol(position)) for position in range(symbols)) + "]"
    return names


@dataclass(frozen=True, slots=True)
class AffineMap:
    dims: int
    symbols: int
    results: tuple[AffineExpr, ...]

    @staticmethod
    def projection(dims: int, positions: tuple[int, ...] | list[int] | range) -> AffineMap:
        """The map that picks `positions` out of `dims` dimensions."""
        return AffineMap(dims, 0, tuple(Dim(position) for position in positions))

    def __str__(self) -> str:
        results = ", ".join(map(str, self.results))
        return f"affine_map<{_header(self.dims, self.symbols)} -> ({results})>"


@dataclass(frozen=True, slots=True)
class AffineConstraint:
    """`expression == 0` if `equality`, else `expression >= 0`."""

    expression: AffineExpr
    equality: bool

    def __str__(self) -> str:
        return f"{self.expression} {'==' if self.equality else '>='} 0"


@dataclass(frozen=True, slots=True)
class AffineSet:
    dims: int
    symbols: int
    constraints: tuple[AffineConstraint, ...]

    def __str__(self) -> str:
        constraints = ", ".join(map(str, self.constraints))
        return f"affine_set<{_header(self.dims, self.symbols)} : ({constraints})>"
