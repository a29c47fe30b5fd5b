import ast
import importlib
import subprocess
import sys

from support.needs import PROJECT


def is_private(name):
    return name.startswith("_") and not name.startswith("__")


def private_members_of_xdsl(path, package):
    """Those that a module overrides, and those that it uses and none of our classes defines."""
    module = importlib.import_module(".".join(path.relative_to(package).with_suffix("").parts))
    classes = [x for x in vars(module).values() if isinstance(x, type)]
    classes = [each for each in classes if each.__module__ == module.__name__]
    bases = {base for each in classes for base in each.__mro__}
    inherited = {name for base in bases if base.__module__[:5] == "xdsl." for name in vars(base)}
    defined, used = set(), set()
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.FunctionDef):
            defined.add(node.name)
        elif isinstance(node, ast.Attribute):
            (defined if isinstance(node.ctx, ast.Store) else used).add(node.attr)
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("xdsl"):
            used.update(each.name for each in node.names)
    ours = {name for base in bases if base.__module__[:5] == "mlir_" for name in vars(base)}
    return set(filter(is_private, defined & inherited | used - defined - (ours - inherited)))


def test_one_module_alone_uses_its_private_members():
    users = [
        path.name
        for package in (PROJECT / "validator", PROJECT / "ktdp")
        for path in package.rglob("*.py")
        if "from xdsl" in path.read_text() and private_members_of_xdsl(path, package)
    ]
    assert users == ["mended.py"]


def test_reading_upstream_forms_does_not_import_it():
    script = """import sys, mlir_validator.syntax as syntax, mlir_validator.syntax.readers as b
b.normalisers = lambda *_: iter(())
for path in sys.argv[1:]: syntax.read_program(syntax.load_text(path))
sys.exit("xdsl" in sys.modules)"""
    forms = [PROJECT / f"tests/validator/syntax/forms/{name}.mlir" for name in ("linalg", "vector")]
    subprocess.run([sys.executable, "-c", script, *forms], check=True)
