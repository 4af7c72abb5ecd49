# 195 web pages of 5 kinds, with their words and their links (paired).
_target_: mvsub.load_dataset
name: webkb_cornell
title: Cornell
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 195
  classes: 5
  views: {words: counts, links: counts}
  credit: Craven et al., 1998; Sen et al., 2008
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/weilyshmtu/Multi-view-DataSets/300b5178c5e7f55b8baa247269ee4c566aeb4356/Cornell.mat
    sha256: f6d0c5fe5ba764fa67b81ea9507c8cb207dd7312c05f2b65fc8b4ca85036003a
  notes:
    - The view links is three link matrices side by side, so it is read as counts and not as a
      graph.
