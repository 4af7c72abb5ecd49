from mvsub.data.files.loading import load


def test_a_header_is_matched_to_ids_whatever_became_of_their_spelling(folder):
    graph = "id,T.2,T.3,T.1\nT-1,5,6,0\nT-2,0,7,5\nT-3,7,0,6\n"
    data = load(folder({"a.csv": "id,f\nT-1,1.5\nT-2,2.5\nT-3,4\n", "links.csv": graph}))
    assert (data.kinds[1], data.views[1].tolist()) == ("graph", [[0, 5, 6], [5, 0, 7], [6, 7, 0]])
