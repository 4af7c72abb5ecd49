# The manual as a site: `make docs`. MkDocs does not allow this file inside docs/.
site_name: mvsub
docs_dir: ../docs
site_dir: ../outputs/site
use_directory_urls: false # so that the site opens from disk

theme:
  name: readthedocs
  highlightjs: false # Pygments colours the code, so that no page loads a script from elsewhere

markdown_extensions:
  - pymdownx.highlight: { noclasses: true }
  - pymdownx.superfences
  - toc: { permalink: true }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [../src]
          options:
            extensions: [mkdocs_estimators.py]
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            merge_init_into_class: true
            separate_signature: true
            filters: ["!^_"]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - index.md
  - Guides:
      - tutorial.md
      - walkthrough.md
      - glossary.md
  - Experiments:
      - configuration.md
      - protocols.md
      - api.md
      - extending.md
      - deep.md
      - reports.md
      - paper.md
      - records.md
      - launchers.md
  - Data:
      - data.md
      - files.md
      - formats/tables.md
      - formats/arrays.md
      - formats/omics.md
      - formats/images.md
      - python_data.md
      - batches.md
  - Your own study:
      - applying.md
      - trust.md
  - Results:
      - results/imsl.md
      - results/imsl_raw.md
      - results/smcc.md
      - results/clustering.md
      - results/benchmark.md
      - results/more.md
      - results/dirty.md
      - results/deep.md
      - results/missing_views.md
      - results/auto.md
      - benchmarks.md
      - peers.md
  - Methods:
      - methods/README.md
      - methods/auto_paired.md
      - methods/auto_recognize.md
      - methods/by_kind.md
      - methods/imsl.md
      - methods/recognition_baselines.md
      - methods/smcc.md
      - methods/semi_supervised_baselines.md
      - methods/dss_msc.md
      - methods/clustering_baselines.md
      - methods/concat_kmeans.md
      - methods/coreg.md
      - methods/daimc.md
      - methods/ee_imvc.md
      - methods/fpmvs.md
      - methods/gmc.md
      - methods/imvc_cbg.md
      - methods/lmvsc.md
      - methods/nemo.md
      - methods/pimvc.md
      - methods/snf.md
      - methods/tsvd_msc.md
      - methods/ueaf.md
      - methods/corregen.md
      - methods/dcp.md
      - methods/divide.md
      - methods/dvimc.md
      - methods/mflvc.md
      - methods/vital.md
  - API reference:
      - reference/experiments.md
      - reference/data.md
      - reference/methods.md
      - reference/extending.md
  - The project:
      - architecture.md
      - CHANGELOG.md
