# 124 cervical tumours of 3 subtypes, in four omics views (paired).
_target_: mvsub.load_dataset
name: cesc
title: CESC
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 124
  classes: 3
  views: {methylation: features, mRNA: features, miRNA: features, protein: features}
  credit: TCGA Research Network, 2017; prepared by Khan and Maji
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/kissbee/MCPL/05e33ec0bf9d1cf7c325e2cde2254d2d8dae2df7/data/CESC.mat
    sha256: c5b88ff4efa8711d9779bede8f708d372f4592459c820d54a2b1915777fad495
  notes:
    - The subtypes were themselves found by clustering such data. mRNA and miRNA are raw counts, and
      the views' names are inferred from their values.
