# 1200 news articles on 6 topics, each in five languages (paired).
_target_: mvsub.load_dataset
name: reuters
title: Reuters
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 1200
  classes: 6
  views: {language1: counts, language2: counts, language3: counts, language4: counts, language5: counts}
  credit: Amini, Usunier and Goutte, 2009
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/ChuanbinZhang/Multi-view-datasets/03ead31e6538322e4e0701c3c28a01595c1a015d/Reuters-1200.mat
    sha256: cf549b72a66d7418a639a940899993c052bab9ec868fd493451cf85cd0d81d14
  notes:
    - One row of language4 is all zero. It counts as an empty document, not as a missing view.
