# 1474 photographs of 7 kinds of object in six feature views (paired).
_target_: mvsub.load_dataset
name: caltech101_7
title: Caltech101-7
views: null  # all; or some of those below
kinds: null  # as below; or features | counts | graph, in order or by name
about:
  samples: 1474
  classes: 7
  views: {Gabor: features, wavelet: features, CENTRIST: features, HOG: features, GIST: features,
          LBP: features}
  widths: [48, 40, 254, 1984, 512, 928]
  credit: Fei-Fei, Fergus and Perona, 2004; features by Li, Nie, Huang and Huang, 2015
  terms: None known to us; treat as for research only
  source:
    url: https://raw.githubusercontent.com/ChuanbinZhang/Multi-view-datasets/03ead31e6538322e4e0701c3c28a01595c1a015d/Caltech101-7.mat
    mirrors:
      - https://media.githubusercontent.com/media/mvresearch/multiview-dataset/a7e417b498f11625430e37b804e8e22bc1944878/dataset/Caltech101-7.mat
    sha256: 47ad154415474857dcc9ab9a03b507705cd96f821c5c889e7fa576e505cea78e
