"""A report is the same whether its templates come from the cache, or there can be no cache."""


def test_a_report_does_not_depend_on_the_cache(space):
    space.play(space.plain_bots(2), rounds=1)

    def index_with(cache):
        space.arena("report", "out", env=space.env | {"XDG_CACHE_HOME": str(space.folder / cache)})
        return (space.folder / "out/index.html").read_text()

    compiled = index_with("cache")
    assert list(space.folder.glob("cache/arena/templates/*"))
    assert index_with("cache") == index_with(space.write("no folder", "")) == compiled
