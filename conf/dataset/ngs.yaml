# 500 posts from 5 newsgroups in three text views (paired).
_target_: mvsub.load_dataset
name: ngs
title: NGs
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 500
  classes: 5
  views: {words1: counts, words2: counts, words3: counts}
  credit: Lang's 20 Newsgroups; views by Hussain, Bisson and Grimal
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/UeharaSetsuYu/Multi-view-Datasets/03e5a826bd0659e1e5dab71864c81b589fe12f05/NGs.mat
    sha256: ff9d26b2b19038e4a5742ccb44a7eaff55ce1226f41c90d95d6ac88b47a22ec2
