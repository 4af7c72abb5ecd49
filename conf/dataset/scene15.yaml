# 4485 photographs of 15 kinds of scene in three feature views (paired).
_target_: mvsub.load_dataset
name: scene15
title: Scene-15
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 4485
  classes: 15
  views: {GIST: features, PHOG: features, LBP: features}
  credit: Oliva and Torralba; Fei-Fei and Perona; Lazebnik et al.
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/UeharaSetsuYu/Multi-view-Datasets/03e5a826bd0659e1e5dab71864c81b589fe12f05/Scene_15.mat
    sha256: ec33b5e1f53eea04ccacc8b7bdfc6091ed490b04214eb41fd83c05a0a173221f
  notes:
    - Published figures of deep methods mostly come from the views GIST and PHOG alone.
