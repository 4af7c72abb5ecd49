# Lists for presets to refer to.
lineups:
  # Every method of each task. These grow, so a paper's preset names its own methods.
  recognition: [lpp, lda, latlrr, lrcs, rmsl, clrs1, clrs2, imsl, imsl_stable,
                knn, whitened_knn, shrinkage_lda, auto_recognize]
  semi_supervised: [lp, amgl, mlan, mvar, fish_mml, smcc, concat_lp, auto_classify]
  clustering: [lrr, amgl_clustering, mlan_clustering, lmsc, dss_msc,
               coreg, snf, gmc, lmvsc, fpmvs, tsvd_msc,
               daimc, ueaf, ee_imvc, pimvc, imvc_cbg, nemo,
               concat_kmeans, concat_spectral, auto_cluster]
  # These cluster too. They need PyTorch and take minutes, so they have a list of their own.
  deep: [dcp, mflvc, divide, dvimc, vital, corregen]
  # The controls for wrongly paired views.
  first_view: [first_view, first_view_classify]
  # What the IMSL paper's presets share.
  imsl_paper: [lpp, lda, latlrr, lrcs, rmsl, clrs1, clrs2, imsl, imsl_stable,
               knn, whitened_knn, shrinkage_lda, auto_recognize]
  # The methods made for missing views, then some that run behind a fill.
  missing_views: [daimc, ueaf, ee_imvc, pimvc, imvc_cbg, nemo, auto_cluster,
                  snf, gmc, concat_kmeans, concat_spectral]
  benchmark_sets: [orl, yale, msrcv1, hw, leaves100, scene15, landuse21, cub, prokaryotic,
                   bbcsport, bbc, ngs, three_sources, webkb, reuters, citeseer, cora]
  more_sets: [aloi10, bdgp, eyaleb10, hdigit, image_segmentation, sensit300, dermatology,
              webkb_cornell, cesc, wiki_graph]
  pie_tasks: [task1, task2, task3, task4, task5, task6, task7, task8, task9]
  view_pairs: [v1v2, v1v3, v1v4, v2v3, v2v4, v3v4]
