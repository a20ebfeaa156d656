import argparse
import os
import platform
import tempfile
from importlib import import_module
from pathlib import Path

from arena.process.machine import usable_cores

USUAL = "speed paths many_bots house scale classroom engines cluster events".split()
OTHERS = (
    "contest data fairness kaggle ladder large_tuning misfit models referee simulations strength"
    " tuning"
).split()

parser = argparse.ArgumentParser(description=f"Without names, runs {', '.join(USUAL)}.")
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join((*USUAL, *OTHERS)))
names = parser.parse_args().names or USUAL
if unknown := set(names) - {*USUAL, *OTHERS}:
    parser.error(f"no benchmark is called {unknown.pop()}")

print(platform.system(), platform.machine(), usable_cores(), "cores", end=", ")
print("Python", platform.python_version())
for name in names:
    print(f"\n{name}")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        import_module(f"benchmarks.{name}").main(Path(folder))
