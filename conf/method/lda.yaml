# Fisherfaces (Belhumeur et al., 1997): LDA inside the leading n − c principal components.
_target_: mvsub.Fisherfaces
title: LDA
role: paper
preprocess: unit  # the method has its own PCA
