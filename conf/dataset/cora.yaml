# 2708 papers in 7 fields, with their citation graph and their words (paired).
_target_: mvsub.load_dataset
name: cora
title: Cora
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 2708
  classes: 7
  views: {citations: graph, words: counts}
  credit: McCallum et al., 2000; Sen et al., 2008
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/ChuanbinZhang/Multi-view-datasets/03ead31e6538322e4e0701c3c28a01595c1a015d/Cora.mat
    sha256: 6c7ad492ef75f94035eec3bb374cd12c1f56e26db6b7ebcbf873e5863686336f
  notes:
    - The file's last two views, which are tables of links, are left out. They have 2706 columns
      for 2708 papers, so a column cannot be matched to its paper.
