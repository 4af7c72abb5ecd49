"""Whatever bears on a result is among the cautions, and a clean file has none."""

import re

import pytest

from mvsub.data.files.loading import load

A = "id,label,p,q\ns1,x,1,2\ns2,z,3,4\ns3,x,5,7\n"
B = "id,r\ns3,30\ns2,20\ns1,10\n"
EVENTS = {
    "unlabelled, as their label is NA": ({"a.csv": A.replace("z", "NA")}, {}),
    "1 of 3 samples are unlabelled": ({"a.csv": A.replace("z", "NA").replace("x", "1")}, {}),
    "Not used: c.xls": ({"c.xls": ""}, {}),
    "left out.*column town": ({"b.csv": "id,r,town\ns1,1,Oslo\ns2,2,Rome\ns3,4,Oslo\n"}, {}),
    r"a.csv lacks 1 of the 4 ids \(sample2\)": ({"b.csv": B.replace("s2", "sample2")}, {}),
    "Merged ids": ({"b.csv": B.replace("s2", "S2")}, {"lookalikes": "merge"}),
    "only labels.csv has: s9": ({"labels.csv": "id,label\ns1,x\ns9,z\n"}, {}),
    "treated by bad_cells=mean": ({"a.csv": A.replace("4", "")}, {"bad_cells": "mean"}),
    "a summary of the rest: line 5": ({"b.csv": B + "Total,60\n"}, {}),
}


def test_clean_files_have_notes_but_no_cautions(folder):
    data = load(folder({"a.csv": A, "b.csv": B, "README.md": ""}))
    assert data.notes
    assert data.cautions == ()


@pytest.mark.parametrize("event", EVENTS)
def test_each_event_leaves_a_caution(folder, event):
    files, options = EVENTS[event]
    data = load(folder({"a.csv": A, "b.csv": B} | files), **options)
    assert re.search(event, "\n".join(data.cautions))
    assert set(data.cautions) <= set(data.notes)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["1", "NA", "2"], ("1", "2")),
        (["1.0", "n/a", "2.0"], ("1", "2")),
        (["a", "#N/A", "b"], ("a", "b")),
        (["EU", "NA", "AS"], ("AS", "EU", "NA")),
        (["NA", "NA", "NA"], ()),
    ],
)
def test_a_mark_for_missing_is_a_class_only_where_it_could_be_one(folder, labels, classes):
    text = "label,f\n" + "".join(f"{label},0.5\n" for label in labels)
    assert load(folder({"t.csv": text})).class_names == classes
