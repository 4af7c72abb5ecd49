# The columns of each task's tables, for presets to refer to.
lineups:
  recognition: [lpp, lda, latlrr, lrcs, rmsl, clrs1, clrs2, imsl, imsl_stable,
                knn, whitened_knn, shrinkage_lda, auto_recognize]
  semi_supervised: [lp, amgl, mlan, mvar, fish_mml, smcc, concat_lp, auto_classify]
  clustering: [lrr, amgl_clustering, mlan_clustering, lmsc, dss_msc, concat_spectral, auto_cluster]
  pie_tasks: [task1, task2, task3, task4, task5, task6, task7, task8, task9]
  view_pairs: [v1v2, v1v3, v1v4, v2v3, v2v4, v3v4]
