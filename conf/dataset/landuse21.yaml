# 2100 aerial images of 21 uses of land in three feature views (paired).
_target_: mvsub.load_dataset
name: landuse21
title: LandUse-21
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 2100
  classes: 21
  views: {GIST: features, PHOG: features, LBP: features}
  credit: Yang and Newsam, 2010
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/UeharaSetsuYu/Multi-view-Datasets/03e5a826bd0659e1e5dab71864c81b589fe12f05/LandUse_21.mat
    sha256: 6441fc42e84a83729e5a6436f4c1544dcc3fe115558458495b165677a732b67f
  notes:
    - Published figures of deep methods mostly come from the views PHOG and LBP alone.
