from onepath_bench.onepath import Onepath
from onepath_bench.results import Score
from onepath_bench.setting import Setting
from onepath_bench.suites import formulas
from programs import EXECUTABLE


def test_the_benchmark_of_formulas_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(formulas, "ELEMENTS", 1 << 16)
    monkeypatch.setenv("ONEPATH_CACHE_DIR", str(tmp_path / "cache"))
    setting = Setting(Onepath(EXECUTABLE, tmp_path), tmp_path, 1, 0, None, None, 0, 0)
    scores = {result.label for result in formulas.run(setting) if isinstance(result, Score)}
    assert scores >= {"against the fastest", "beyond the input and output"}
