"""The views and the sample table in an .h5ad or .h5mu file."""

from pathlib import Path

from mvsub.data.errors import explaining_damage, import_extra
from mvsub.data.files.arrays.matlab import hdf5_bytes
from mvsub.data.files.contents import Description, FilePart, NamedMatrix
from mvsub.data.files.request import LoadRequest
from mvsub.views.annotated import annotated_views, sample_table
from mvsub.views.vocabulary import tidy


def read_anndata_file(path: Path, request: LoadRequest) -> list[FilePart]:
    """A matrix for each modality or type of feature, those of layers and obsm, and then obs."""
    if path.suffix.lower() == ".h5mu":
        kind, read = "a MuData file", import_extra("mudata", path).read_h5mu
    else:
        kind, read = "an AnnData file", import_extra("anndata", path).read_h5ad
    cure = "It may be damaged or cut short: fetch it again, or save it again with its write()."
    with explaining_damage(path.name, kind, cure):
        request.check_size(hdf5_bytes(path))
        data = read(path)
        views = annotated_views(data, tidy(path.stem), also=request.views or [])
        samples = sample_table(data)
    matrices = [
        NamedMatrix(
            file=path,
            name=path.name if len(views) == 1 else f"{path.name}, {name}",
            stem=name,
            X=view.X,
            rows=view.ids,
            columns=view.columns,
            is_oriented=True,
        )
        for name, view in views.items()
    ]
    obs = Description(
        file=path,
        name=f"{path.name}, obs",
        stem="obs",
        frame=samples,
        ids=samples.index.astype(str).tolist(),
    )
    return [*matrices, obs]
