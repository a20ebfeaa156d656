"""A child process draws the same plots as the report would, and may fail."""

from arena.report import plots, plotter
from arena.report.site import write_report
from arena.results.standings import LeagueResults
from arena.store.reader import Store


def test_a_child_draws_the_same_plots_and_its_failure_loses_none(scripted, monkeypatch):
    out = scripted.play(scripted.plain_bots(3), rounds=4).out

    def plots_of_a_new_report():
        with Store(out) as store:
            write_report(LeagueResults(store))
        return {file.name: file.read_text() for file in out.rglob("*.svg")}

    monkeypatch.setattr(plotter, "_is_worth_a_child", lambda divisions: True)
    with monkeypatch.context() as patch:
        patch.delattr(plots, "draw")
        by_child = plots_of_a_new_report()
    assert sorted(by_child) == ["ratings.svg", "settling.svg"]
    for failure in ("raise SystemExit(1)", "print('Loaded site settings')"):
        monkeypatch.setattr(plotter, "_CHILD", failure)
        assert plots_of_a_new_report() == by_child
