"""This module reads the layout of a project in Rust, Go or Java, which spans several folders."""

import re
import tomllib
from pathlib import Path
from typing import NamedTuple

from arena.common.paths import in_order
from arena.common.text import shorten
from arena.handins.sources import code_of, could_start, is_test, list_names, stem_of
from arena.process.files import refusal

CARGO_FILE = "Cargo.toml"
PROJECT_SUFFIXES = (".rs", ".go", ".java")
# These folders hold what was built, other people's code, or programs that are not the bot.
_SIDE_FOLDERS = frozenset(("target", "vendor", "examples", "benches", "test", "tests"))
# Only blanks and comments can stand before a Java file's package.
_JAVA_PACKAGE = re.compile(r"(?s)(?:\s|//[^\n]*+|/\*.*?\*/)*+package\s++([\w$.]++)\s*+;")

# Comments and literals are matched too, so that nothing in them is taken for code.
_JAVA_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"{3}(?>\\.|.)*?(?:"{3}|\Z)"""
    r"""|"(?:\\.|[^"\n])*+"?|'(?:\\.|[^'\n])*+'?|[{}]|\b(?P<main>main)\s*+\("""
    r"""|\b(?:class|interface|enum|record)\s++(?P<type>[\w$]{1,60}+)(?![\w$])""",
    re.DOTALL,
)


class JavaLayout(NamedTuple):
    """This says how a Java program lies in its project."""

    package: str  # It is empty if the program declares none.
    sources: Path  # The folder in which the packages' folders start.
    project: Path


def own_files(folder: Path) -> list[Path]:
    """Return the files under a folder, but for those in folders of builds, tests and the like."""
    return [
        path
        for path in in_order(folder.rglob("*"))
        if path.is_file()
        and not path.name.startswith(".")
        and _SIDE_FOLDERS.isdisjoint(path.relative_to(folder).parts[:-1])
    ]


def find_project(files: list[Path]) -> Path | None:
    """Return the Cargo.toml, or else the source file, with which the one program in `files` starts.

    Raise BotError if there are several, and their names do not tell which is the bot.
    """
    manifests = [path for path in files if path.name == CARGO_FILE]
    folders = {path.parent for path in manifests}
    outermost = [path for path in manifests if folders.isdisjoint(path.parent.parents)]
    programs = [path for path in outermost if _cargo_programs(path)] or [
        path
        for path in files
        if path.suffix in PROJECT_SUFFIXES
        and (len(files) == 1 or not is_test(path))
        and could_start(path)
    ]
    programs = [path for path in programs if stem_of(path).lower() in ("bot", "main")] or programs
    if len(programs) > 1:
        cause = "it has several programs, and no way to choose"
        raise refusal(cause, list_names(programs), "Hand in only one, or add a bot.yaml.")
    return programs[0] if programs else None


def cargo_program(manifest: Path) -> str:
    """Return the name of a Cargo project's bot. Raise BotError if it builds several programs."""
    names = _cargo_programs(manifest)
    if len(names) > 1:
        cause = "its Cargo project has several programs, and no way to choose"
        hint = f"Name the bot as `default-run` in {CARGO_FILE}."
        raise refusal(cause, list_names(list(map(Path, names))), hint)
    return names[0]


def _cargo_programs(manifest: Path) -> list[str]:
    """Return the names of the programs that a Cargo package or workspace could mean as its bot."""
    if names := _package_programs(manifest):
        return names
    members = [path for path in own_files(manifest.parent) if path.name == CARGO_FILE]
    return [name for member in members for name in _package_programs(member)]


def _package_programs(manifest: Path) -> list[str]:
    """Return a Cargo package's default program, or else that of src/main.rs, or else all."""
    sources = manifest.parent / "src"
    try:
        keys = tomllib.loads(manifest.read_text("utf-8-sig"))
        package = keys.get("package", {})
        declared = {str(table["name"]): table.get("path") for table in keys.get("bin", [])}
        if "default-run" in package:
            return [str(package["default-run"])]
        if package and (sources / "main.rs").is_file():
            renamed = [name for name, path in declared.items() if path == "src/main.rs"]
            return renamed or [str(package["name"])]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise refusal(f"its {CARGO_FILE} cannot be read", shorten(str(error), 200)) from None
    return list(declared) or [path.stem for path in in_order(sources.glob("bin/*.rs"))]


def java_class(program: Path) -> str:
    """Return the class that starts a Java program: the file's namesake, or else one with `main`."""
    depth, outermost, starters = 0, "", []
    for token in _JAVA_TOKEN.finditer(code_of(program)):
        depth += (token[0] == "{") - (token[0] == "}")
        if token["type"] == program.stem and not depth:
            return program.stem
        if token["type"] and not depth:
            outermost = token["type"]
        elif token["main"]:  # Outside any class, it belongs to one that Java names after the file.
            starters.append(outermost if depth else "")
    return starters[0] if starters and all(starters) else program.stem


def java_layout(program: Path, top: Path) -> JavaLayout:
    """Return the layout around a Java program. No folder of it lies above `top`."""
    declaration = _JAVA_PACKAGE.match(code_of(program))
    if not declaration:
        return JavaLayout(package="", sources=program.parent, project=program.parent)
    package = declaration[1]
    sources = _above(program.parent, package.split("."), top) or program.parent
    project = _above(sources, ["src", "main", "java"], top) or _above(sources, ["src"], top)
    return JavaLayout(package=package, sources=sources, project=project or sources)


def _above(folder: Path, names: list[str], top: Path) -> Path | None:
    """Return the folder from which `names` lead down to `folder`, if there is one within `top`."""
    if list(folder.relative_to(top).parts[-len(names) :]) != names:
        return None
    return folder.parents[len(names) - 1]
