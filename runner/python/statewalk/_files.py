"""The Python files that a config names. The compiled module reads them, and calls this."""

from __future__ import annotations

import ast
import builtins
import hashlib
import inspect
import json
import linecache
import sys
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from types import MethodType, ModuleType, TracebackType
from typing import Any

from statewalk._learned import on_bytes
from statewalk._problem import Problem
from statewalk._puzzle import Puzzle, problem_of

_PREFIX = "statewalk_file_"


class Refusal(Exception):
    """Its text says all."""


class Sources:
    """A file, and the modules beside it that it imports, directly or not.

    They run from their texts, which in an experiment are copies, and never from the disk.
    """

    def __init__(self, path: str | Path, text: str) -> None:
        self._path = Path(path)
        self._texts: dict[str, str] = {}
        self._imports: dict[str, set[str]] = {}
        self._asked = {self._path.stem}
        self.add(self._path.stem, text)

    def add(self, name: str, text: str) -> None:
        self._texts[name] = text
        self._imports[name] = set(_imports(ast.parse(text, self._file(name))))

    def next_import(self) -> str | None:
        """A module that may lie beside the file, and that has not been asked for."""
        name = min(set().union(*self._imports.values()) - self._asked, default=None)
        self._asked.update([name] if name else [])
        return name

    def run(self) -> ModuleType:
        return self._module(self._path.stem)

    def _file(self, name: str) -> str:
        return str(self._path if name == self._path.stem else self._path.with_name(f"{name}.py"))

    def _module(self, name: str) -> ModuleType:
        """A puzzle and its heuristic must see the same classes, so the same texts run only once."""
        used = [name]
        for known in used:
            used += sorted(self._imports[known] & self._texts.keys() - set(used))
        content = repr([(self._file(it), self._texts[it]) for it in used])
        unique = _PREFIX + hashlib.sha256(content.encode()).hexdigest()[:16]
        if unique not in sys.modules:
            file, text = self._file(name), self._texts[name]
            module = sys.modules[unique] = ModuleType(unique)
            own_builtins = {**vars(builtins), "__import__": self._import}
            vars(module).update(__file__=file, __builtins__=own_builtins)
            linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
            try:
                exec(compile(text, file, "exec", dont_inherit=True), vars(module))
            except BaseException:
                del sys.modules[unique]
                raise
        return sys.modules[unique]

    def _import(self, name: str, *rest: Any, **keywords: Any) -> ModuleType:
        # A file may well have the name of a package that it imports.
        importer = sys._getframe(1).f_globals.get("__file__")
        if name in self._texts and importer != self._file(name):
            return self._module(name)
        return builtins.__import__(name, *rest, **keywords)


def _imports(tree: ast.AST) -> Iterable[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if "." not in alias.name)
        elif isinstance(node, ast.ImportFrom) and node.module and "." not in node.module:
            yield node.module


class Reader:
    """The puzzle's class in a module, with the keywords that a config has for it."""

    def __init__(self, module: ModuleType, name: str | None, keywords: str) -> None:
        self._class = _puzzle_class(module, name)
        self._keywords = json.loads(keywords)
        self._read = getattr(self._class, "read", None)

    def only_instance(self) -> Problem | None:
        if self._read is not None:
            return None
        try:
            inspect.signature(self._class).bind(**self._keywords)
        except TypeError as error:
            raise Refusal(
                f"{self._class.__name__} cannot be made: {error}. Give its keywords in "
                "`puzzle.args`, or add the class method `read`, which makes puzzles from an input"
            ) from None
        return problem_of(self._class(**self._keywords), is_awaited=False)

    def read(self, text: str) -> list[Problem]:
        name = self._class.__name__
        if self._read is None:
            raise Refusal(f"{name} takes no input, since it lacks the class method `read`")
        found = self._read(text, **self._keywords)
        puzzles = list(found) if isinstance(found, Iterable) else [found]
        if not all(isinstance(it, Puzzle) for it in puzzles):
            raise Refusal(f"{name}.read must give a puzzle or a list of them")
        return [problem_of(it, is_awaited=False) for it in puzzles]


def _puzzle_class(module: ModuleType, name: str | None) -> type[Puzzle]:
    classes = {
        key: it
        for key, it in vars(module).items()
        if isinstance(it, type) and issubclass(it, Puzzle) and it is not Puzzle
    }
    own = [key for key, it in classes.items() if it.__module__ == module.__name__]
    if name is None and len(own) == 1:
        return classes[own[0]]
    if name in classes:
        return classes[name]
    if not classes:
        raise Refusal(f"{module.__file__} has no subclass of statewalk.Puzzle")
    raise Refusal(f"name one of the puzzles in {module.__file__}: {', '.join(classes)}")


def _function(module: ModuleType, name: str) -> Callable[..., Any]:
    function: Callable[..., Any] | None = getattr(module, name, None)
    if not callable(function):
        names = [key for key, it in vars(module).items() if inspect.isfunction(it)]
        raise Refusal(f"{module.__file__} has no function {name!r}, only: {', '.join(names)}")
    return function


def learned(module: ModuleType, name: str) -> Callable[[bytearray, int], bytes]:
    """The heuristic of a shipped puzzle."""
    return on_bytes(_function(module, name))


def binder(module: ModuleType | None, name: str) -> Callable[[Puzzle], object]:
    """From a puzzle to its heuristic: a function of ``module``, or else its own method."""

    def method(puzzle: Puzzle) -> object:
        if not callable(found := getattr(puzzle, name, None)):
            raise Refusal(f"{type(puzzle).__name__} has no method {name!r}, and no `file` is given")
        return found

    if module is None:
        return method
    function = _function(module, name)
    return lambda puzzle: MethodType(function, puzzle)


def describe(error: BaseException, trace: TracebackType | None) -> str:
    """One line, after the last place in the user's files through which the exception came."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, SyntaxError):
        return f"{error.filename}:{error.lineno}: {type(error).__name__}: {error.msg}"
    places = [
        f"{frame.f_code.co_filename}:{line}: "
        for frame, line in traceback.walk_tb(trace)
        if frame.f_globals.get("__name__", "").startswith(_PREFIX)
    ]
    return "".join(places[-1:]) + " ".join(f"{type(error).__name__}: {error}".split()).rstrip(":")
