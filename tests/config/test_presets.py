from pathlib import Path

import pytest
import yaml
from sklearn.model_selection import ParameterGrid

from mvsub.config.components import build, parameters
from mvsub.config.composing import ConfigOptions
from mvsub.config.inputs import Inputs
from mvsub.config.keys import GROUPS
from mvsub.config.overrides import parse_overrides
from mvsub.config.resolving import Resolver
from mvsub.config.sweeps import compose_base, expand
from mvsub.report.specs import parse_output
from tiny_networks import needs_torch

pytestmark = pytest.mark.slow

DEEP = {"benchmark_deep", "corregen", "dcp", "divide", "dvimc", "mflvc", "vital"}


def names_in(group):
    names = ConfigOptions().names(group)
    return [pytest.param(name, marks=[needs_torch] if name in DEEP else []) for name in names]


@pytest.fixture
def options():
    with ConfigOptions() as options:
        yield options


def parts(options, *words):
    overrides = parse_overrides(words, multirun=True)
    return expand(options, compose_base(options, overrides, True), overrides, multirun=True)


@pytest.mark.parametrize("name", names_in("experiment"))
def test_every_preset_names_real_options_settings_and_outputs(options, name):
    resolver = Resolver(options, {}, Inputs(Path()))
    defaults = {"split": "label_ratio"}
    found = parts(options, f"experiment={name}")
    for part in found:
        assert [parse_output(spec) for spec in part.outputs]
        for point in part.points:
            for group in GROUPS:
                resolver.choose(group, point, defaults.get(group))
    assert resolver.passed_over.keys() <= resolver.taken


@pytest.mark.parametrize("name", names_in("method"))
def test_every_method_config_and_grid_point_is_valid(options, name):
    choice = Resolver(options, {}, Inputs(Path())).choose("method", {"method": name})
    spec = choice.spec | ({"n_clusters": 2} if "n_clusters" in choice.spec else {})
    grid = choice.about.get("grid") or {}
    assert grid.keys() <= parameters(spec).keys()
    assert all(build(spec, **params).task for params in ParameterGrid(grid))
    assert {"title", "role"} <= choice.about.keys()


def test_every_method_is_in_its_tasks_lineup(options):
    lineups = options.compose().lineups
    listed = [*lineups.recognition, *lineups.semi_supervised, *lineups.clustering, *lineups.deep]
    assert sorted([*listed, *lineups.first_view]) == options.names("method")


@pytest.mark.parametrize("name", ["table1", "table2", "figure2", "figure3", "smcc", "dss_msc"])
def test_a_new_method_does_not_join_a_papers_preset(options, name):
    tasks = ("recognition", "semi_supervised", "clustering")
    preset = options.compose([f"experiment={name}", *(f"lineups.{task}=[new]" for task in tasks)])
    sweeps = [sweep for part in preset.parts.values() for sweep in part.sweeps]
    assert all(sweep.method != ["new"] for sweep in sweeps)


def test_an_override_narrows_a_preset_to_the_parts_that_have_its_value(options):
    found = parts(options, "experiment=smcc", "dataset=hw", "repeats=3")
    assert [part.outputs[0]["name"] for part in found] == ["table3", "figure3", "figure4"]
    assert {(point["dataset"], point["repeats"]) for part in found for point in part.points} == {
        ("hw", 3)
    }


def test_an_added_method_joins_the_comparisons_only(options):
    found = parts(options, "experiment=smcc", "+method=mine")
    methods = [{point["method"] for point in part.points} for part in found]
    assert [{"mine", "smcc"} <= names for names in methods] == [True, True, False, False]


def test_a_preset_runs_on_other_data_and_writes_its_table(mvsub_run):
    words = ["dataset=digit_poses", "split=per_class", "method=knn,lpp", "repeats=2"]
    assert mvsub_run("experiment=table1", *words).code == 0
    assert "LPP" in Path("outputs/table1/table1.tex").read_text()


def test_the_sensitivity_preset_draws_its_curves_on_other_data(mvsub_run):
    words = ["dataset=digit_poses", "split=per_class", "method.max_iter=2", "repeats=1"]
    assert mvsub_run("experiment=figure4", *words).code == 0
    drawn = sorted(path.name for path in Path("outputs/figure4").glob("*.png"))
    assert drawn == [f"figure4{letter}.png" for letter in "bcd"]


def test_a_users_preset_may_use_hydras_own_sweep_syntax(tmp_path):
    (tmp_path / "experiment").mkdir()
    (tmp_path / "experiment" / "mine.yaml").write_text(
        "# @package _global_\ndefaults: [{override /noise: pixels}]\nnoise: {rate: 0.3}\n"
        "hydra: {sweeper: {params: {method: 'knn,lpp'}}}"
    )
    with ConfigOptions([str(tmp_path)]) as options:
        (part,) = parts(options, "experiment=mine")
    assert [(point["method"], point["noise.rate"]) for point in part.points] == [
        ("knn", 0.3),
        ("lpp", 0.3),
    ]


def test_a_users_file_named_like_a_packaged_one_is_refused(own_method):
    with pytest.raises(ValueError, match="same name"):
        ConfigOptions(own_method("imsl")[1:])


def test_a_narrowed_benchmark_keeps_its_terms_and_takes_a_users_method(
    mvsub_run, write_mat, own_method
):
    words = ["experiment=benchmark_missing", *write_mat(), "mask.rate=0.5", *own_method("entrant")]
    outcome = mvsub_run(*words, "method=coreg,nemo,auto_cluster", "+method=entrant", "--cfg")
    terms = {
        it["method"]["name"]: (it["preprocess"]["name"], it["impute"]["name"], it["repeats"])
        for it in yaml.safe_load_all(outcome.out)
    }
    assert terms == {
        "coreg": ("by_kind_zscore", "regression", 3),
        "nemo": ("by_kind", "none", 3),
        "auto_cluster": ("none", "none", 3),
        "entrant": ("by_kind", "regression", 3),
    }


def test_an_added_method_does_not_get_the_settings_of_the_one_that_it_joins(options):
    (part,) = parts(options, "experiment=benchmark_deep", "method=dcp", "+method=mine")
    widths = {(point["method"], point.get("method.code_width")) for point in part.points}
    assert widths == {("dcp", None), ("dcp", 40), ("mine", None)}
