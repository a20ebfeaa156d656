"""A Dask cluster on loopback against local workers."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmarks.harness import play, show, thinker


def main(folder: Path) -> None:
    if not find_spec("distributed"):
        show("not measured", "it needs the dask extra")
        return
    from distributed import LocalCluster

    league: dict[str, Any] = {"game": "anirac", "rounds": 12, "workers": 2}
    league["bots"] = [thinker(name, 10) for name in "abc"]
    local = play(folder / "local", **league)
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        remote = play(folder / "remote", cluster.scheduler_address, **league)
    ratio = local.seconds / remote.seconds
    show(
        "Dask against local, bots that think for 10 ms", f"{ratio:.2f}", "0.8 or more", ratio >= 0.8
    )
