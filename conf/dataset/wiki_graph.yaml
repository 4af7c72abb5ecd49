# 2405 Wikipedia pages on 17 topics, with their words and their link graph (paired).
_target_: mvsub.load_dataset
name: wiki_graph
title: Wiki
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 2405
  classes: 17
  views: {words: counts, links: graph}
  credit: Yang et al., 2015; Sen et al., 2008
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/tempcode06/GAGE/ec27faae1e6131dcc17ddd667beb3af3ee7f5559/data/wiki.mat
    sha256: 816ce9c745022a4f7e8dfc2b9e019979169250567b7d87fba5472c83fa9b7988
  reading: {views: [feature, network], labels: group}
  notes:
    - 88 pages have no words and 42 have no links. They count as empty, not as missing views.
