"""Counting the dense matrix products that mvsub's solvers really perform."""

import ast
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np


class _Counter:
    def __init__(self) -> None:
        self.flops = 0.0

    def matmul(self, A: Any, B: Any, **options: Any) -> Any:
        if not (isinstance(A, np.ndarray) and isinstance(B, np.ndarray)):
            return A @ B
        product = np.matmul(A, B, **options)
        # NumPy computes only one triangle of A·Aᵀ.
        symmetric = A.ndim == 2 and A.T.__array_interface__ == B.__array_interface__
        self.flops += (1 if symmetric else 2) * np.size(product) * A.shape[-1]
        return product

    def multi_dot(self, factors: list[Any]) -> Any:
        a, b, c, d = *(len(factor) for factor in factors), factors[-1].shape[1]
        self.flops += 2 * min(a * c * (b + d), b * d * (a + c))
        return np.linalg.multi_dot(factors)


class _Instrument(ast.NodeTransformer):
    """Routes `@`, `np.matmul` and `np.linalg.multi_dot` through the counter."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.MatMult):
            return node
        return ast.Call(self._counted("matmul"), [node.left, node.right], [])

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        return self._counted(node.attr) if node.attr in ("matmul", "multi_dot") else node

    def _counted(self, name: str) -> ast.expr:
        return ast.Attribute(ast.Name("_counter", ast.Load()), name, ast.Load())


def product_flops(action: Callable[[], object]) -> float:
    """Run `action` on instrumented code. It stays so, and is for a process that then ends."""
    counter = _Counter()
    for name, module in list(sys.modules.items()):
        if name.startswith(("mvsub.methods.", "mvsub.numerics.")) and module.__file__:
            tree = _Instrument().visit(ast.parse(Path(module.__file__).read_bytes()))
            counted = {"__name__": name}
            exec(compile(ast.fix_missing_locations(tree), module.__file__, "exec"), counted)
            vars(module)["_counter"] = counter
            _adopt_code(module, counted, name)
    action()
    return counter.flops


def _adopt_code(owner: Any, counted: Any, module: str) -> None:
    """Give the functions and methods that `module` defines their instrumented bodies."""
    for name, new in counted.items():
        old = vars(owner).get(name)
        old, new = (getattr(it, "__func__", it) for it in (old, new))
        if getattr(old, "__module__", None) != module:
            continue
        if isinstance(old, type):
            _adopt_code(old, vars(new), module)
        elif hasattr(old, "__code__") and old.__code__.co_filename.endswith(".py"):
            old.__code__ = new.__code__
