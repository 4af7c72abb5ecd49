# 2386 photographs of 20 kinds of object in six feature views (paired).
_target_: mvsub.load_dataset
name: caltech101_20
title: Caltech101-20
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 2386
  classes: 20
  views: {Gabor: features, wavelet: features, CENTRIST: features, HOG: features, GIST: features,
          LBP: features}
  widths: [48, 40, 254, 1984, 512, 928]
  credit: Fei-Fei, Fergus and Perona, 2004; features by Li, Nie, Huang and Huang, 2015
  terms: None known to us; treat as for research only
  source:
    url: https://media.githubusercontent.com/media/mvresearch/multiview-dataset/a7e417b498f11625430e37b804e8e22bc1944878/dataset/Caltech101-20.mat
    sha256: 63b593468e24c7c81b38586c28b82a56aaeb04f15de62555161d1230a2c72b17
