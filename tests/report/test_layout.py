import random
from pathlib import PurePath

import pytest

from made_up_records import cell, lines_of, results_of
from mvsub.records.record import Candidate, Tuning
from mvsub.report.cells import gather
from mvsub.report.tables.grid import arrange


def table_of(records, **fields):
    return results_of(records).table(**{"digits": 1} | fields).tables["results"]


def by_method(records, **fields):
    table = table_of(records, rows="method", **fields)
    return {row[-1]: entries[0] for row, entries in zip(table.rows, table.entries, strict=True)}


def test_an_entry_is_the_mean_and_sample_std_in_percent():
    entries = by_method(cell("a", [0.5, 0.6, 0.7]) + cell("b", [0.25]))
    assert (entries["A"].text, entries["B"].text) == ("60.0±10.0", "25.0")


def test_a_repeat_given_twice_counts_once_and_its_success_beats_its_failure():
    records = cell("a", [0.5, 0.7])
    entry = by_method(records + records[:1] + cell("a", [None, None]))["A"]
    assert (entry.text, entry.marks) == ("60.0±14.1", "")


def test_the_best_of_each_problem_is_bold_in_either_orientation():
    records = [
        *cell("a", [0.9]),
        *cell("b", [0.8]),
        *cell("a", [0.1], {"dataset": "orl"}),
        *cell("b", [0.2], {"dataset": "orl"}),
    ]
    for rows, columns in [("dataset", "method"), ("method", "dataset")]:
        table = table_of(records, rows=rows, columns=columns)
        assert [e.text for row in table.entries for e in row if e.bold] == ["90.0", "20.0"]


@pytest.mark.parametrize("reason", ["non_finite", "diverged"])
def test_failed_short_and_diverged_cells_are_marked_and_explained(reason):
    records = [
        *cell("failed", [None, None]),
        *cell("partly", [0.5, None]),
        *cell("short", [0.5], repeats=5, notes=["JPEG data."]),
        *cell("diverged", [0.5], stop_reason=reason),
    ]
    entries = by_method(records)
    assert entries["FAILED"].text == "failed"
    assert [entries[m].marks for m in ("PARTLY", "SHORT", "DIVERGED")] == ["(1/2)", "(1/5)", "‡"]
    table = table_of(records)
    for words in ("FAILED failed in 2 repeats: ValueError", "(k/n)", "non-finite"):
        assert words in " ".join(table.notes)
    assert table.remarks == ["JPEG data."]


def test_an_ablation_extends_the_label_of_the_changed_run_alone():
    records = [
        *cell("imsl", [0.5]),
        *cell("imsl", [0.6], {"method.latent": False}),
        *cell("imsl", [0.1], {"shuffle_labels": True}),
        *cell("amgl", [0.1], {"impute": "mean", "tune": "grid"}),
        *cell("amgl", [0.1], {"impute": "regression"}),
    ]
    assert list(by_method(records)) == [
        "IMSL",
        "IMSL (latent=false)",
        "IMSL (shuffle_labels=true)",
        "AMGL (mean fill, tuned)",
        "AMGL (regression fill)",
    ]


def test_a_methods_own_preprocessing_and_code_split_nothing():
    records = [
        *cell("imsl", [0.5], {"preprocess": "pca"}),
        *cell("lda", [0.6], {"preprocess": "unit"}, code_checksum="other"),
    ]
    table = table_of(records, rows="dataset", columns="method")
    assert (table.rows, table.columns) == ([("HW",)], [("IMSL",), ("LDA",)])


@pytest.mark.parametrize(
    ("settings", "fields", "heading"),
    [
        ({"split.label_ratio": 0.2}, {}, "Label ratio"),
        ({"noise": "pixels"}, {}, "Noise"),
        ({"seed": 1}, {}, "Seed"),
        ({}, {"data_checksum": "edited"}, "Data checksum"),
    ],
)
def test_methods_on_different_problems_never_share_a_row(settings, fields, heading):
    records = cell("a", [0.5]) + cell("b", [0.6], settings, **fields)
    table = table_of(records, rows="dataset", columns="method")
    assert table.headings == ["Data set", heading]
    assert not any(entry.bold for row in table.entries for entry in row)


def test_a_change_to_every_run_is_in_the_caption():
    table = table_of(cell("a", [0.5], {"classifier.k": 3}) + cell("b", [0.6], {"classifier.k": 3}))
    assert "classifier.k = 3" in table.caption


@pytest.mark.parametrize("seed", range(40))
def test_every_cell_gets_a_position_of_its_own_whatever_the_axes(seed):
    rng = random.Random(seed)
    choices = {
        "dataset": ["hw", "orl"],
        "split.label_ratio": [0.1, 0.2],
        "method.lam": [1, 1.0, 2, "2"],
        "preprocess": ["pca", "unit"],
        "impute": ["none", "mean"],
        "view": [None, "a"],
        "threads": [1, 2],
        "pairing": ["none", "unaligned"],
        "noise": ["none", "gaussian"],
        "max_samples": [None, 50],
    }
    records = []
    for _ in range(30):
        settings = {key: rng.choice(values) for key, values in choices.items()}
        records += cell(
            rng.choice("ab"),
            [rng.choice([0.5, None])],
            settings,
            changed=rng.sample(list(choices), 2),
            code_checksum=rng.choice("xy"),
            data_checksum=rng.choice("xy"),
        )
    cells = gather(records)
    keys = rng.sample([*choices, "method", "metric", "split", "views", "setting"], 3)
    split = rng.randrange(4)
    grid = arrange(cells, keys[:split], keys[split:], ["accuracy", "nmi"])
    assert len(grid.measured) == 2 * len(cells)


def test_methods_keep_their_order_within_roles_that_are_set_apart():
    roles = {"auto": "ours", "z": "paper", "knn": "control", "mine": "user", "a": "paper"}
    records = [record for name, role in roles.items() for record in cell(name, [0.5], role=role)]
    table = table_of(records, rows="dataset", columns="method")
    assert [name for (name,) in table.columns] == ["Z", "A", "KNN", "AUTO", "MINE"]
    assert table.column_rules == {2, 3, 4}
    assert "Controls: KNN. mvsub's own methods: AUTO." in table.notes


def test_numbers_ascend_and_the_mean_row_needs_a_full_column():
    records = [
        *cell("a", [0.6], {"split.label_ratio": 0.3}),
        *cell("a", [0.2], {"split.label_ratio": 0.05}),
        *cell("b", [0.9], {"split.label_ratio": 0.3}),
    ]
    table = table_of(records, rows="split.label_ratio", columns="method", average=True)
    assert table.rows == [("0.05",), ("0.3",), ("Mean",)]
    assert [entry.text for entry in table.entries[-1]] == ["40.0", "–"]


def test_the_best_view_is_an_oracle_and_never_bold():
    records = [
        *cell("lp", [0.99, 0.5], {"view": "a"}),
        *cell("lp", [0.8, 0.8], {"view": "b"}),
        *cell("smcc", [0.7, 0.7]),
        *cell("amgl", [0.6, 0.6]),
    ]
    entries = by_method(records, single_view="best")
    assert list(entries) == ["LP (best view)†", "SMCC", "AMGL"]
    assert entries["LP (best view)†"].text == "80.0±0.0"
    assert [name for name, entry in entries.items() if entry.bold] == ["SMCC"]
    assert list(by_method(records, single_view="each"))[:2] == ["LP (a)", "LP (b)"]


def test_the_best_grid_point_is_one_point_for_all_repeats():
    def tuned(record, test_scores):
        candidates = [
            Candidate(params={"lam": lam}, criterion=0, test_scores={"accuracy": score})
            for lam, score in test_scores.items()
        ]
        tuning = Tuning(criterion="held out", chosen={"lam": 1}, candidates=candidates, seconds=0)
        return record.model_copy(update={"tuning": tuning})

    first, second = cell("a", [0.9, 0.1], {"tune": "grid"})
    records = [tuned(first, {1: 0.9, 2: 0.6, 3: 1.0}), tuned(second, {1: 0.1, 2: 0.6})]
    assert list(by_method(records)) == ["A"]
    oracle = by_method(records, oracle=True)["A (best grid point)†"]
    assert (oracle.text, oracle.bold) == ("60.0±0.0", False)


def test_a_run_with_nothing_missing_starts_the_series_of_each_imputation():
    records = cell("a", [0.9], {"mask": "samples", "mask.rate": 0})
    for impute in ("mean", "regression"):
        records += cell("a", [0.5], {"mask": "samples", "mask.rate": 0.5, "impute": impute})
    table = table_of(records, rows="method", columns="mask.rate")
    assert table.rows == [("A (mean fill)",), ("A (regression fill)",)]
    assert [[entry.text for entry in row] for row in table.entries] == [["90.0", "50.0"]] * 2


def test_a_mask_with_no_view_above_the_rate_zero_counts_as_complete():
    def masked(rate):
        return {"mask": "per_view", "mask.rates": {"FOU": rate}}

    records = cell("a", [0.9], masked(0)) + cell("a", [0.5], masked(0.3) | {"impute": "mean"})
    table = table_of(records, rows="method", columns="mask.rates.FOU")
    assert lines_of(table) == [["A", "90.0", "50.0"]]


def test_data_with_gaps_of_their_own_keep_the_fill_that_they_got():
    gaps = {"missing_rates": {"cells": 0.1}}
    records = []
    for score, impute in [(0.9, "mean"), (0.8, "regression")]:
        records += cell("a", [score], {"impute": impute}, **gaps)
        records += cell("a", [0.5], MASKED | {"impute": impute}, **gaps)
    assert lines_of(table_of(records, rows="method", columns="mask.rate")) == [
        ["A (mean fill)", "90.0", "50.0"],
        ["A (regression fill)", "80.0", "50.0"],
    ]


def test_defaults_picks_one_sweep_out_of_several():
    records = cell("a", [0.1]) + cell("a", [0.2], {"method.lam": 2})
    records += cell("a", [0.3], {"method.mu": 2})
    table = table_of(records, rows="method.lam", defaults=True)
    assert [[entry.text for entry in row] for row in table.entries] == [["10.0"], ["20.0"]]


def test_marks_are_paired_corrected_for_multiplicity_and_directed():
    base = [0.3, 0.5, 0.7, 0.4, 0.6]
    wobble = [0.001, -0.001, 0, 0.002, -0.002]

    def shifted(name, shift, settings=None):
        return cell(name, [b + shift + w for b, w in zip(base, wobble, strict=True)], settings)

    reference = cell("ref", base)
    # Alone its p-value is 0.034, which a second comparison doubles.
    marginal = shifted("marginal", 0.0055)
    assert by_method(reference + marginal, against="ref")["MARGINAL"].marks == "↑"
    records = reference + marginal + shifted("same", 0) + shifted("worse", -0.05)
    records += shifted("unpaired", 0.2, {"seed": 1})
    entries = by_method(records, against="ref")
    assert {name: entry.marks for name, entry in entries.items() if entry.marks} == {"WORSE": "↓"}
    assert "Entries not tested" in " ".join(table_of(records, against="ref").notes)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({}, {"split.label_ratio": 0.25}, [("10% labels",), ("25% labels",)]),
        ({}, {"mask": "samples", "mask.rate": 0.3}, [("Complete",), ("30% missing",)]),
        ({"order": "sorted"}, {}, [("Shuffled",), ("Sorted by class (audit)",)]),
        (
            {"method.mu": 1e-6},
            {"noise": "pixels", "noise.rate": 0.1, "method.mu": 2e-5},
            [("Clean", "μ = 10⁻⁶"), ("Pixel noise (10%)", "μ = 2×10⁻⁵")],
        ),
    ],
)
def test_columns_say_in_words_what_they_are(first, second, expected):
    keys = [key for key in first | second if key not in ("mask", "noise.rate")]
    records = cell("a", [0.5], first) + cell("a", [0.6], second)
    columns = sorted(keys, key=lambda key: "." in key)
    assert table_of(records, rows="method", columns=columns).columns == expected


def test_the_second_is_underlined_unless_it_is_last():
    scores = {"a": 0.9, "b": 0.9, "c": 0.8, "d": 0.7}
    records = [record for name, score in scores.items() for record in cell(name, [score])]
    entries = by_method(records).values()
    assert [e.bold + 2 * e.underlined for e in entries] == [1, 1, 2, 0]
    assert not any(entry.underlined for entry in by_method(records[2:]).values())


def test_a_few_scores_stand_under_each_problem_and_the_new_ones_wait_to_be_asked():
    scores = [{"accuracy": 0.5, "nmi": 0.4, "purity": 0.6}]
    records = [
        record
        for method in "ab"
        for dataset in ("hw", "orl")
        for record in cell(method, scores, {"dataset": dataset}, task="clustering")
    ]
    table = table_of(records, metrics=["accuracy", "nmi", "purity"])
    assert table.rows == [("A",), ("B",)]
    assert table.columns == [(d, m) for d in ("HW", "ORL") for m in ("ACC", "NMI", "Purity")]
    assert ("HW", "Purity") not in table_of(records).columns


MASKED = {"mask": "samples", "mask.rate": 0.5}


def test_steps_that_all_runs_of_a_method_share_go_to_the_notes():
    title = {"titles": {"method": "Mine (ours)"}}
    records = cell("b", [0.9], {"tune": "grid"}, **title) + cell("a", [0.5], MASKED)
    records += cell("b", [0.8], MASKED | {"impute": "mean", "tune": "grid"}, **title)
    table = table_of(records, rows="method", against="Mine (ours) (mean fill, tuned)")
    assert {row[-1] for row in table.rows} == {"A", "Mine (ours)"}
    assert "Missing views get the mean fill: Mine (ours)." in table.notes
    assert "Tuned on a grid, without test labels: Mine (ours)." in table.notes
    assert "not in this table" not in " ".join(table.notes)
    records += cell("b", [0.7], **title)
    assert "Mine (ours, tuned)" in by_method(records)


def test_a_chosen_preprocessing_is_a_note_until_its_method_runs_with_another():
    records = cell("a", [0.5], {"preprocess": "unit"}, changed=["preprocess"]) + cell("b", [0.6])
    assert list(by_method(records)) == ["A", "B"]
    assert table_of(records).notes == ["With unit length: A."]
    assert list(by_method(records + cell("a", [0.7]))) == ["A (preprocess=unit)", "A", "B"]


def test_no_label_names_a_fill_where_nothing_is_missing():
    records = cell("a", [0.9])
    for impute in ("mean", "regression"):
        records += cell("a", [0.5], MASKED | {"impute": impute})
    table = table_of(records, rows=["mask", "method"])
    assert table.rows == [
        ("Complete", "A"),
        ("Incomplete samples (50%)", "A (mean fill)"),
        ("Incomplete samples (50%)", "A (regression fill)"),
    ]


def test_files_go_by_their_stems_and_by_their_folders_only_if_they_must():
    def run_on(path):
        titles = {"method": "A", "dataset": PurePath(path).stem}
        settings = {"dataset": "file", "dataset.path": path, "dataset.encoding": "gbk"}
        return cell("a", [0.5], settings, titles=titles, data_checksum=path)

    table = table_of(run_on("/x/a.mat") + run_on("/x/1/b.mat") + run_on("/x/2/b.mat"))
    assert (table.headings, table.rows) == (["Data set"], [("a",), ("1/b.mat",), ("2/b.mat",)])
    assert table.caption.startswith("10% labels.")
    assert table_of(run_on("/x/a.mat")).caption.startswith("a, 10% labels.")


def test_a_table_says_that_batches_were_removed():
    def run(batch):
        return cell("a", [0.5], {"dataset": "file", "dataset.path": "x", "dataset.batch": batch})

    assert "batches by site removed" in table_of(run("site")).caption
    assert table_of(run("site") + run(None)).rows == [
        ("Batches by site removed",),
        ("Batches kept",),
    ]


def test_roles_within_a_data_set_get_lesser_rules_than_data_sets():
    records = [
        record
        for dataset in ("hw", "orl")
        for method, role in {"a": "paper", "knn": "control"}.items()
        for record in cell(method, [0.5], {"dataset": dataset}, role=role)
    ]
    table = table_of(records, rows=["dataset", "method"])
    assert (table.row_rules, table.minor_rules()) == ({1, 2, 3}, {1, 3})


def sweep(methods, datasets, rates, scores):
    return [
        record
        for method in methods
        for dataset in datasets
        for rate in rates
        for settings in [{"dataset": dataset, "mask": "samples", "mask.rate": rate}]
        for record in cell(method, [scores], settings, task="clustering")
    ]


def test_rates_and_methods_go_down_and_sets_and_scores_across():
    table = table_of(sweep("ab", "xy", [0.5, 0.1], {"accuracy": 0.5, "nmi": 0.4}))
    assert table.rows == [(rate, method) for rate in ("0.1", "0.5") for method in "AB"]
    assert table.columns == [(name, score) for name in "XY" for score in ("ACC", "NMI")]


def test_rates_go_across_where_there_would_be_a_single_column():
    table = table_of(sweep("ab", "x", [0.1, 0.5], 0.5))
    assert (table.rows, table.columns) == ([("A",), ("B",)], [("10% missing",), ("50% missing",)])


def test_a_table_with_every_key_down_the_side_still_has_a_column():
    table = table_of(cell("a", [0.5]), rows=["method", "metric"])
    assert (table.columns, lines_of(table)) == ([("Accuracy",)], [["A", "50.0"]])


def test_a_mask_at_the_rate_zero_is_not_called_incomplete():
    assert "ncomplete" not in table_of(sweep("ab", "x", [0], 0.5)).caption


CONDITIONS = {
    "Complete": {},
    "50% missing": MASKED,
    "50% unaligned": {"pairing": "unaligned", "pairing.rate": 0.5},
    "50% mismatched": {"pairing": "mismatched", "pairing.rate": 0.5},
    "10% Gaussian noise": {"noise": "gaussian", "noise.rate": 0.1, "noise.scale": 1},
    "50% missing, 1% outliers": MASKED | {"noise": "outliers", "noise.rate": 0.01},
}


def test_masks_pairings_and_noise_share_one_column_of_settings():
    records = [r for settings in CONDITIONS.values() for r in cell("a", [0.5], settings)]
    table = table_of(records)
    assert (table.headings, table.rows) == (["Setting"], [(words,) for words in CONDITIONS])
    chosen = table_of(records, where={"setting": "50% unaligned"})
    assert "unaligned (50%)" in chosen.caption


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({}, CONDITIONS["50% unaligned"], ["Aligned", "50% unaligned"]),
        ({}, {"max_samples": 500}, ["500 samples", "All samples"]),
        (
            {"mask": "per_view", "mask.rates": [0.1, 0]},
            {"mask": "per_view", "mask.rates": [0.1, 0.5]},
            ["Missing rates = 10%/0%", "Missing rates = 10%/50%"],
        ),
    ],
)
def test_each_protocol_becomes_an_axis_by_itself(first, second, expected):
    records = [r for m in "ab" for settings in (first, second) for r in cell(m, [0.5], settings)]
    assert [heading for (heading,) in table_of(records).columns] == expected


def test_one_views_rate_is_an_axis_and_the_shared_re_pairing_a_note():
    records = [
        record
        for rate in (0.5, 0.1)
        for settings in [{"mask": "per_view", "mask.rates": {"FOU": rate}}]
        for record in cell("a", [rate], settings, realigned=True)
    ]
    table = table_of(records, rows="mask.rates.FOU")
    assert lines_of(table) == [["0.1", "10.0"], ["0.5", "50.0"]]
    assert "Unaligned rows get the shared re-pairing." in table.notes


def ablation(*changes):
    whole = {"method.latent": True, "method.alpha": 0.1, "method.parts": "both"}
    return [
        record
        for index, change in enumerate(changes)
        for record in cell("a", [index / 10], whole | change, changed=list(change))
    ]


def test_switches_and_weights_set_to_zero_get_columns_of_ticks():
    table = table_of(ablation({}, {"method.latent": False}, {"method.alpha": 0}))
    assert table.headings == ["latent", "α"]
    assert lines_of(table) == [["×", "✓", "10.0"], ["✓", "×", "20.0"], ["✓", "✓", "0.0"]]
    assert table.sparse_rows() == table.rows
    assert not table.row_rules
    assert table_of(ablation({}, {"method.latent": False}), ticks=False).headings == ["Method"]


def test_a_sweep_of_a_weight_is_no_ablation():
    records = ablation({}, {"method.alpha": 0}, {"method.alpha": 1})
    assert table_of(records).n_ticks == 0
    assert [row[-1] for row in table_of(records, ticks="method.alpha").rows] == ["×", "0.1", "1"]


def test_ticks_take_headings_and_the_values_that_they_stand_for():
    records = ablation({}, {"method.parts": "shared"}, {"method.parts": "specific"})
    ticks = {part: {"method.parts": ["both", part]} for part in ("shared", "specific")}
    table = table_of(records, ticks=ticks)
    assert table.headings == ["shared", "specific"]
    assert sorted(lines_of(table)) == [["×", "✓", "20.0"], ["✓", "×", "10.0"], ["✓", "✓", "0.0"]]
    with pytest.raises(ValueError, match=r"No run has the key 'method\.part'"):
        table_of(records, ticks="method.part")
