# 2500 fruit fly embryos in 5 stages, seen from up to three sides (paired).
_target_: mvsub.load_dataset
name: bdgp
title: BDGP
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 2500
  classes: 5
  views: {lateral: counts, dorsal: counts, ventral: counts}
  credit: Berkeley Drosophila Genome Project; features by Cai et al., 2012
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/wanxinhang/ICML2024_decouple_then_classify/9a9f8782302edb58cff3404cf14514bb6e923cd9/datasets/BDGP.mat
    sha256: 147ee792c765dac3108237d6f4c2b9353b5e4fa185128bd38e346b3259d09234
  reading: {zero_rows: missing}
  notes:
    - The file stores missing views as rows of zeros, 201, 1203 and 1915 of them. Which views a
      sample lacks depends on its class.
    - This is not the set of images and texts that papers on deep methods call BDGP.
